package text

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
)

func TestEveryCodeOfTheEngineHasItsSentence(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "../../engine/message_codes.go", nil, 0)
	require.NoError(t, err)
	var codes []engine.MessageCode
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok {
			code, err := strconv.Unquote(literal.Value)
			require.NoError(t, err)
			codes = append(codes, engine.MessageCode(code))
		}
	}
	worded := []engine.MessageCode{engine.SaysList, engine.SaysSentences}
	for code := range sentences {
		worded = append(worded, code)
	}
	assert.ElementsMatch(t, codes, worded)
}

func TestJSONForUsersHasSentencesAndNoCodes(t *testing.T) {
	nuts := engine.Message{Code: engine.SaysList, Args: []engine.Message{engine.Literal("nuts"), engine.Literal("100%s <milk>")}}
	why := engine.Message{Code: engine.SaysAddsAllergens, Args: []engine.Message{engine.Literal("praline"), engine.Literal("plums"), nuts}}
	var out strings.Builder
	require.NoError(t, WriteJSON(&out, []engine.Threat{{Why: why}, {}}))
	assert.JSONEq(t, `[{"line": "", "item": "", "why": "Using praline for plums adds nuts and 100%s <milk>, so the customer must agree."}, {"line": "", "item": ""}]`, out.String())
}
