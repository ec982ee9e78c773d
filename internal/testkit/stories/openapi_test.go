package stories_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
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
	"github.com/stretchr/testify/assert"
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

// fitsSchema reports whether an answer's body is valid by the document's schema for it. Any other is for openapi3filter to judge.
func fitsSchema(route *routers.Route, answer response) bool {
	status := strconv.Itoa(answer.status)
	if route.Operation.Responses.Value(status) == nil {
		status = "default"
	}
	contentType, _, _ := strings.Cut(answer.header.Get("Content-Type"), ";")
	location := contractFile + "#"
	for _, name := range []string{"paths", route.Path, strings.ToLower(route.Method), "responses", status, "content", contentType, "schema"} {
		location += "/" + url.PathEscape(strings.ReplaceAll(name, "/", "~1"))
	}
	answerSchemas.Lock()
	answerSchemas.AssertFormat()
	schema, err := answerSchemas.Compile(location)
	answerSchemas.Unlock()
	if err != nil {
		return false
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(answer.body))
	return err == nil && schema.Validate(value) == nil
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
		IncludeResponseStatus: true, ExcludeResponseBody: fitsSchema(route, answer), ExcludeRequestBody: route.Operation.RequestBody == nil,
		AuthenticationFunc: func(context.Context, *openapi3filter.AuthenticationInput) error { return nil },
	}}
	if answer.status < http.StatusMultipleChoices {
		require.NoError(w, openapi3filter.ValidateRequest(w.Context(), input), route.Operation.OperationID)
	}
	require.NoError(w, openapi3filter.ValidateResponse(w.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: answer.status, Header: answer.header, Body: io.NopCloser(strings.NewReader(answer.body)), Options: input.Options,
	}), route.Operation.OperationID)
}

func TestOnlyAnAnswerOfTheDocumentsShapeFitsItsSchema(t *testing.T) {
	t.Parallel()
	_, router := contract()
	route, _, err := router.FindRoute(httptest.NewRequest(http.MethodGet, "/api/v1/cases", nil))
	require.NoError(t, err)
	for body, fits := range map[string]bool{`{"cases": [], "next": null}`: true, `{"cases": "none", "next": null}`: false, `{}`: false} {
		assert.Equal(t, fits, fitsSchema(route, response{http.StatusOK, http.Header{"Content-Type": {"application/json"}}, body}), body)
	}
}
