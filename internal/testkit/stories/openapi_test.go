package stories_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"
	"github.com/stretchr/testify/require"
)

var contract = sync.OnceValues(func() (*openapi3.T, routers.Router) {
	document, err := openapi3.NewLoader().LoadFromFile("../../../gateway/internal/api/openapi.json")
	if err != nil {
		panic(err)
	}
	router, err := gorillamux.NewRouter(document)
	if err != nil {
		panic(err)
	}
	return document, router
})

// An exchange is all that the document has a say in.
type exchange struct {
	method, url, key, body string
	status                 int
	kind, answer           string
}

// held spares a test that polls from checking the same exchange again: the library compiles the schema each time.
var held sync.Map

// holdToContract checks an answer of the API, and any request that it took, against the OpenAPI
// document. Every request of every test comes through here.
func (w *world) holdToContract(request *http.Request, body string, answer response) {
	w.Helper()
	if !strings.HasPrefix(request.URL.Path, "/api/v1/") || strings.HasSuffix(request.URL.Path, "/openapi.json") {
		return
	}
	e := exchange{request.Method, request.URL.RequestURI(), request.Header.Get("Idempotency-Key"), body, answer.status, answer.header.Get("Content-Type"), answer.body}
	if _, isRepeat := held.LoadOrStore(sha256.Sum256(fmt.Appendf(nil, "%#v", e)), true); isRepeat {
		return
	}
	_, router := contract()
	route, parameters, err := router.FindRoute(request)
	require.NoError(w, err, "%s %s is not in the document", request.Method, request.URL.Path)
	if answer.header.Get("Content-Disposition") != "" { // a workbook has no schema
		require.Contains(w, route.Operation.Responses.Status(answer.status).Value.Content, answer.header.Get("Content-Type"))
		return
	}
	request.Body = io.NopCloser(strings.NewReader(body))
	input := &openapi3filter.RequestValidationInput{Request: request, PathParams: parameters, Route: route, Options: &openapi3filter.Options{
		IncludeResponseStatus: true, ExcludeRequestBody: route.Operation.RequestBody == nil,
		AuthenticationFunc: func(context.Context, *openapi3filter.AuthenticationInput) error { return nil },
	}}
	if answer.status < http.StatusMultipleChoices {
		require.NoError(w, openapi3filter.ValidateRequest(w.Context(), input), route.Operation.OperationID)
	}
	require.NoError(w, openapi3filter.ValidateResponse(w.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: answer.status, Header: answer.header, Body: io.NopCloser(strings.NewReader(answer.body)), Options: input.Options,
	}), route.Operation.OperationID)
}
