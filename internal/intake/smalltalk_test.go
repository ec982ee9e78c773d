package intake_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/promisepatch/promisepatch/internal/intake"
)

func TestSmallTalkIsAWholeTextThatReportsNothing(t *testing.T) {
	for _, text := range []string{
		"hello", "Help!", "HELLO??", "Hi there 👋", "Good morning, Alexa.", "thanks a lot, bye", "Thank you very much", "What can you do?",
		"hi, what can you help me with", "what’s this?", "um, help me please", "ok thanks", "yes", "no", "testing, testing", "?", "👍",
	} {
		assert.True(t, intake.IsSmallTalk(text), text)
	}
	for _, text := range []string{
		"hello, the oven is down", "help, no eggs", "the cream went off, thanks", "no raspberries", "all gone", "no good cream",
		"what do I do about the butter?", "helper is sick", "what a lovely badger", "2", "½", "牛奶坏了",
	} {
		assert.False(t, intake.IsSmallTalk(text), text)
	}
}
