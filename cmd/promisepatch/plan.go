package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/intake"
)

type planCommand struct {
	Path   string   `arg:"" help:"The kitchen: a folder of CSV files."`
	Facts  string   `help:"A JSON file of what happened." placeholder:"FILE" xor:"report"`
	Say    string   `help:"What happened, in a sentence." placeholder:"TEXT" xor:"report"`
	Answer []string `help:"An answer to the question that it asked. Give one for each question." placeholder:"TEXT" sep:"none"`
	JSON   bool     `help:"Print JSON instead of a table."`
}

func (c *planCommand) Run(term terminal) error {
	if c.Facts == "" && c.Say == "" {
		return errors.New("say what happened, with --say TEXT or --facts FILE")
	}
	now := time.Now().UTC().Truncate(time.Second)
	files, err := loadKitchen(c.Path, now, term)
	if err != nil {
		return err
	}
	report := intake.Report{Text: c.Say, Answers: c.Answer}
	if c.Facts != "" {
		if report.Facts, err = readFacts(c.Facts, files.Kitchen, now); err != nil {
			return fmt.Errorf("%s: %w", c.Facts, err)
		}
	}
	findings, err := preview(files.Kitchen, report, now)
	if err != nil {
		return err
	}
	if !c.JSON {
		return printFindings(term.out, files.Kitchen.Catalog, findings)
	}
	encoder := json.NewEncoder(term.out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(findings)
}

func readFacts(path string, k engine.Kitchen, now time.Time) ([]engine.Fact, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	var file struct{ Facts json.RawMessage }
	const shape = `it should hold {"facts": […]}`
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &file); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("line %d: %w; %s, in UTF-8", 1+bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n")), err, shape)
		}
	}
	if file.Facts == nil {
		return nil, errors.New(shape)
	}
	return intake.ParseFacts(file.Facts, k, now)
}

func preview(k engine.Kitchen, report intake.Report, now time.Time) (cases.Findings, error) {
	findings := cases.Findings{Facts: []engine.Fact{}, Orders: []cases.OrderView{}}
	reading := intake.Read(k, report, now)
	if reading.Question != "" {
		findings.Question = &reading.Question
		return findings, nil
	}
	after, impact, err := k.Apply(reading.Facts, now)
	if err != nil {
		return findings, err
	}
	plan, err := after.Plan(engine.Request{Impact: impact, Now: now})
	findings.Facts, findings.Untouched, findings.Doubts = reading.Facts, plan.Untouched, plan.Doubts
	for _, proposal := range plan.Orders {
		findings.Orders = append(findings.Orders, cases.Proposed(proposal))
	}
	return findings, err
}
