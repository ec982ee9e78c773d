package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/internal/cases/receipt"
)

type verifyCommand struct {
	File string `arg:"" help:"A case's receipts, as the console or the API gave them."`
	Key  string `required:"" help:"The kitchen's public key, from the console or from /api/v1/receipts/key." placeholder:"FILE"`
}

func (c *verifyCommand) Run(term terminal) error {
	text, err := os.ReadFile(c.Key)
	if err != nil {
		return err
	}
	key, err := receipt.ParseKey(text)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Key, err)
	}
	text, err = os.ReadFile(c.File)
	if err != nil {
		return err
	}
	report, err := receipt.Verify(text, key)
	if err != nil {
		return fmt.Errorf("%s: %s", c.File, printable(err.Error()))
	}
	for _, finding := range report.Altered {
		fmt.Fprintln(term.out, printable(finding.String()))
	}
	if len(report.Altered) > 0 {
		return fmt.Errorf("%s is not as it was signed", c.File)
	}
	printVerified(term.out, report)
	return nil
}

func printVerified(out io.Writer, r receipt.Report) {
	say := func(format string, args ...any) { fmt.Fprintln(out, printable(fmt.Sprintf(format, args...))) }
	say("Verified: case %s is as it was signed on %s, with the key %.16s.", r.Case, r.IssuedAt.Format(time.RFC3339), r.Key)
	say("Receipts: %d of the case's %d. Audit entries: %d.", r.Receipts, r.Total, r.Entries)
	if r.OnlyOrder != "" {
		say("This is only a part of the case: order %s.", r.OnlyOrder)
	} else if r.Pages > 1 {
		say("This is only a part of the case: page %d of %d.", r.Page, r.Pages)
	}
	for _, e := range r.Erased {
		say("Order %s: personal words were erased by %s on %.10s (%s).", e.Order, e.By, e.At, strings.Join(e.Labels, ", "))
	}
}
