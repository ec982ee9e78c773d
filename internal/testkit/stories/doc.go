// Package stories has the tests of the whole product: the story files of fixtures/scenarios, and what a
// story cannot say. Each test runs a product of its own on real PostgreSQL; world_test.go sets that up.
//
// Cases are run in this process by package runner, unless a test is about Temporal's part.
//
//	go test -short ./internal/testkit/stories      no Temporal, no Chromium and no huge kitchen
//	go test ./internal/testkit/stories             those too
//	go test ./internal/testkit/stories -temporal   every test on real Temporal
package stories
