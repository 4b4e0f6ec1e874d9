package api

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

func decodeRecipe(text string) (recipe protocol.Recipe, _ error) {
	err := inPlainWords(json.Unmarshal([]byte(text), &recipe), []byte(text))
	return recipe, err
}

func TestANumberParameterMayBeWrittenAsANumber(t *testing.T) {
	recipe, err := decodeRecipe(`{"parameters": [{"value": 500}, {"value": 9007199254740993.10}, {"value": "7"}]}`)
	require.NoError(t, err)
	require.Equal(t, []protocol.Parameter{{Value: "500"}, {Value: "9007199254740993.10"}, {Value: "7"}}, recipe.Parameters)
}

func TestAMistakeIsToldInPlainWordsWithItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		`[]`:                                 "The request must be an object in { }, and is a list.",
		`{"reckon_report": "1"}`:             `The value at "reckon_report" must be a whole number, and is text.`,
		`{"blocks": [{"step": "SELECT 1"}]}`: `The value at "blocks" › item 1 › "step" must be an object in { }, and is text.`,
		`{"blocks": [{"text": "a"}, {"step": {"args": {"y": "total"}}}]}`: `The value at "blocks" › item 2 › "step" › "args" › "y" must be a list in [ ], and is text.`,
		`{"blocks": [{"step": {"show": 1}}]}`:                             `"step" › "show" must be true or false, and is a number.`,
		`{"blocks": [{"text": ["a"]}]}`:                                   `item 1 › "text" must be text in quotes, and is a list.`,
		`{"parameters": [{"name": "least", "value": true}]}`:              `The value of the parameter "least" must be text or a number.`,
		`{"parameters": ["least"]}`:                                       `The parameter "least" must be written as`,
	} {
		_, err := decodeRecipe(text)
		require.ErrorContains(t, err, want)
	}
}
