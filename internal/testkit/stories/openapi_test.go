package stories_test

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"
)

const contractFile = "../../../gateway/internal/api/openapi.json"

var contract = sync.OnceValues(func() (*openapi3.T, routers.Router) {
	document, err := openapi3.NewLoader().LoadFromFile(contractFile)
	if err != nil {
		panic(err)
	}
	router, err := gorillamux.NewRouter(document)
	if err != nil {
		panic(err)
	}
	return document, router
})

// answerSchemas compiles each schema once. openapi3filter would compile it for every answer, which is slower than the product.
var answerSchemas = struct {
	sync.Mutex
	*jsonschema.Compiler
}{Compiler: jsonschema.NewCompiler()}

// answerSchema returns the schema of one answer of a route.
func answerSchema(route *routers.Route, status, contentType string) (*jsonschema.Schema, error) {
	location := contractFile + "#"
	for _, name := range []string{"paths", route.Path, strings.ToLower(route.Method), "responses", status, "content", contentType, "schema"} {
		location += "/" + url.PathEscape(strings.ReplaceAll(name, "/", "~1"))
	}
	answerSchemas.Lock()
	defer answerSchemas.Unlock()
	answerSchemas.AssertFormat()
	return answerSchemas.Compile(location)
}

// holdToContract checks an answer of the API, and any request that it took, against the OpenAPI
// document. Every request of every test comes through here.
func (w *world) holdToContract(request *http.Request, body string, answer response) {
	w.Helper()
	if !strings.HasPrefix(request.URL.Path, "/api/v1/") || strings.HasSuffix(request.URL.Path, "/openapi.json") {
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
		IncludeResponseStatus: true, ExcludeResponseBody: true, ExcludeRequestBody: route.Operation.RequestBody == nil,
		AuthenticationFunc: func(context.Context, *openapi3filter.AuthenticationInput) error { return nil },
	}}
	if answer.status < http.StatusMultipleChoices {
		require.NoError(w, openapi3filter.ValidateRequest(w.Context(), input), route.Operation.OperationID)
	}
	require.NoError(w, openapi3filter.ValidateResponse(w.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: answer.status, Header: answer.header, Body: io.NopCloser(strings.NewReader(answer.body)), Options: input.Options,
	}), route.Operation.OperationID)

	status := strconv.Itoa(answer.status)
	if route.Operation.Responses.Value(status) == nil {
		status = "default"
	}
	if len(route.Operation.Responses.Value(status).Value.Content) == 0 {
		return
	}
	contentType, _, _ := strings.Cut(answer.header.Get("Content-Type"), ";")
	schema, err := answerSchema(route, status, contentType)
	require.NoError(w, err, "%s has no answer %d of type %s", route.Operation.OperationID, answer.status, contentType)
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(answer.body))
	require.NoError(w, err, route.Operation.OperationID)
	require.NoError(w, schema.Validate(value), route.Operation.OperationID)
}

func TestTheContractRefusesAnAnswerOfAnotherShape(t *testing.T) {
	t.Parallel()
	schema, err := answerSchema(&routers.Route{Path: "/cases/{case}", Method: http.MethodGet}, "200", "application/json")
	require.NoError(t, err)
	require.ErrorContains(t, schema.Validate(map[string]any{"untouched": "two"}), "want integer")
}
