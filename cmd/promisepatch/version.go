package main

import (
	"fmt"
	"slices"

	"github.com/promisepatch/promisepatch/internal/app/build"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/schema"
)

type versionCommand struct{}

func (versionCommand) Run(term terminal) error {
	text := fmt.Appendf(nil, "PromisePatch\ncommit: %s\ndata format: %s\n", build.Commit(), store.Schema.Known)
	for _, s := range slices.Backward(schemas) {
		if s.Name != schema.Product {
			text = fmt.Appendf(text, "format of %s: %s\n", s.Title, s.Known)
		}
	}
	_, err := term.out.Write(text)
	return err
}
