package main

import (
	"fmt"
	"slices"

	"github.com/promisepatch/promisepatch/internal/build"
	"github.com/promisepatch/promisepatch/internal/schema"
	"github.com/promisepatch/promisepatch/internal/store"
)

type versionCommand struct{}

func (versionCommand) Run(term terminal) error {
	text := fmt.Sprintf("PromisePatch\ncommit: %s\ndata format: %s\n", build.Commit(), store.Schema.Known)
	for _, s := range slices.Backward(schemas) {
		if s.Name != schema.Product {
			text += fmt.Sprintf("format of %s: %s\n", s.Title, s.Known)
		}
	}
	_, err := fmt.Fprint(term.out, text)
	return err
}
