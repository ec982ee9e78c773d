package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/cases/receipt"
)

const receiptsFile, receiptsKey = "../../internal/cases/receipt/testdata/format-1.json", "../../internal/cases/receipt/testdata/format-1.pem"

func TestVerifySaysWhatHoldsAndNamesWhatWasAltered(t *testing.T) {
	out, _, err := command(t, "verify", receiptsFile, "--key", receiptsKey)
	require.NoError(t, err)
	assert.Regexp(t, `^Verified: .*\nReceipts: 2 of the case's 2\..*\nOrder B: personal words were erased by owner on .*\(customer, message, .*\n$`, out)

	text, err := os.ReadFile(receiptsFile)
	require.NoError(t, err)
	forged := file(t, t.TempDir(), "forged.json", strings.Replace(string(text), `"answer": "Yes"`, `"answer": "No"`, 1))
	out, _, err = command(t, "verify", forged, "--key", receiptsKey)
	require.ErrorContains(t, err, "forged.json is not as it was signed")
	assert.Equal(t, "order B: consent was altered\n", out)

	_, _, err = command(t, "verify", receiptsKey, "--key", receiptsFile)
	require.ErrorContains(t, err, "format-1.json: it is not a public key")
}

func TestVerifySaysWhenAFileIsOnlyAPart(t *testing.T) {
	for wanted, cover := range map[string]receipt.Cover{"page 2 of 10": {Page: 2, Pages: 10}, "order B": {OnlyOrder: "B", Page: 1, Pages: 1}} {
		var out strings.Builder
		printVerified(&out, receipt.Report{Cover: cover})
		assert.Contains(t, out.String(), "only a part of the case: "+wanted)
	}
}
