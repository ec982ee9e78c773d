// Package apiclient calls the REST API as a signed-in person.
package apiclient

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/problem/httpproblem"
	"github.com/promisepatch/promisepatch/internal/staff"
)

// A Client is one session.
type Client struct {
	http       http.Client
	base, csrf string
}

// SignIn starts a session with the PromisePatch at an address.
func SignIn(ctx context.Context, address string, credentials staff.Credentials) (*Client, error) {
	jar, err := cookiejar.New(nil)
	if err != nil {
		return nil, err
	}
	c := &Client{base: strings.TrimRight(address, "/") + "/api/v1", http: http.Client{
		Jar: jar, Timeout: time.Minute,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }, // the password goes nowhere else
	}}
	session, err := call[struct{ CSRF string }](ctx, c, http.MethodPost, "/session", credentials)
	c.csrf = session.CSRF
	return c, err
}

type nothing struct{}

// SignOut ends the session.
func (c *Client) SignOut(ctx context.Context) error {
	_, err := call[nothing](ctx, c, http.MethodDelete, "/session", nothing{})
	return err
}

// Catalog returns what the kitchen has written down about itself.
func (c *Client) Catalog(ctx context.Context) (engine.Catalog, error) {
	return call[engine.Catalog](ctx, c, http.MethodGet, "/kitchen", nothing{})
}

// Case returns a case with all its orders, every one of them from the same plan.
func (c *Client) Case(ctx context.Context, id engine.CaseID) (cases.View, error) {
	view, err := call[cases.View](ctx, c, http.MethodGet, casePath(id), nothing{})
	for err == nil && view.Next != nil {
		var more cases.View
		more, err = call[cases.View](ctx, c, http.MethodGet, fmt.Sprintf("%s?page=%d", casePath(id), *view.Next), nothing{})
		if none := new(engine.PlanID); err == nil && *cmp.Or(more.Plan, none) != *cmp.Or(view.Plan, none) {
			err = errors.New("the plan changed while it was being read; try again")
		}
		view.Orders, view.Next = append(view.Orders, more.Orders...), more.Next
	}
	return view, err
}

// Approve approves a plan.
func (c *Client) Approve(ctx context.Context, id engine.CaseID, plan engine.PlanID) error {
	_, err := call[nothing](ctx, c, http.MethodPost, casePath(id)+"/approve", cases.Confirmation{Plan: plan})
	return err
}

// Confirm spends a plan's approval.
func (c *Client) Confirm(ctx context.Context, id engine.CaseID, plan engine.PlanID) error {
	_, err := call[nothing](ctx, c, http.MethodPost, casePath(id)+"/confirm", cases.Confirmation{Plan: plan})
	return err
}

func casePath(id engine.CaseID) string { return "/cases/" + url.PathEscape(string(id)) }

func call[Out, In any](ctx context.Context, c *Client, method, path string, in In) (out Out, err error) {
	var body []byte
	if method == http.MethodPost {
		if body, err = json.Marshal(in); err != nil {
			return out, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, bytes.NewReader(body))
	if err != nil {
		return out, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-CSRF-Token", c.csrf)
	answer, err := c.http.Do(request)
	if err != nil {
		return out, fmt.Errorf("PromisePatch does not answer: %w", err)
	}
	defer answer.Body.Close()
	switch answer.StatusCode {
	case http.StatusNoContent:
		return out, nil
	case http.StatusOK, http.StatusAccepted:
		return out, json.NewDecoder(answer.Body).Decode(&out)
	}
	var refusal httpproblem.Document
	if json.NewDecoder(answer.Body).Decode(&refusal) != nil || refusal.Detail == "" {
		return out, fmt.Errorf("%s answered %s, which PromisePatch would not", c.base, answer.Status)
	}
	return out, errors.New(refusal.Detail)
}
