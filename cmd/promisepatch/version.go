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
	fmt.Fprintf(term.out, "PromisePatch\ncommit: %s\ndata format: %s\n", build.Commit(), store.Schema.Known)
	for _, s := range slices.Backward(schemas) {
		if s.Name != schema.Product {
			fmt.Fprintf(term.out, "format of %s: %s\n", s.Title, s.Known)
		}
	}
	return nil
}
