//go:build planted

package storm

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/promisepatch/promisepatch/internal/testkit/rig"
)

func TestTheStormFindsAPlantedBug(t *testing.T) {
	for name, bug := range bugs {
		t.Run(name, func(t *testing.T) {
			s := &storm{binary: rig.Build(t, "-overlay", overlay(t, bug.edits)), cases: 200, atOnce: 1, until: bug.breaks}
			s.blow(t)
			assert.True(t, s.hasBroken(bug.breaks), "it was not found")
			t.Logf("%d cases", s.tally.of(casesOpened))
		})
	}
}
