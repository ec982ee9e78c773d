package grid

import (
	"bytes"
	"encoding/csv"
	"math"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzGuardedTextSurvivesCSV(f *testing.F) {
	for _, text := range []string{"plain", "=1+1", "\t@x", "'80s", `'"x"`, `="1"`, "# note", "a\r\nb", "_x000D_", " "} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			t.Skip("no store holds it")
		}
		guarded := Guard(text)
		require.False(t, startsWithAny(guarded, "=+-@\t\r\n "), guarded)
		var b bytes.Buffer
		require.NoError(t, csv.NewWriter(&b).WriteAll([][]string{{"first", guarded}}))
		g, err := ReadCSV(b.Bytes(), func([]string) int { return 0 }, Reading{})
		require.NoError(t, err)
		require.Equal(t, text, g.Records[0].Cell(1))
	})
}

func FuzzNoFormatChangesANumber(f *testing.F) {
	for _, code := range []string{"General", "0.000", "#,##0", "000-0000", `0 "kg"`, "0%", "[h]:mm", "d/m/yy", "[$-409]h:mm AM/PM;@", "# ?/?", `0"."00`, `0"1"00`} {
		f.Add(code, 1250.0)
	}
	f.Fuzz(func(t *testing.T, code string, n float64) {
		format := parseFormat(code)
		text, kind := format.show(strconv.FormatFloat(n, 'g', -1, 64), false, &masker{})
		require.NotEmpty(t, text)
		if read, err := strconv.ParseFloat(text, 64); err == nil && kind == Number {
			require.InDelta(t, n, read, math.Max(1e-12, math.Abs(n)*1e-14), "shown as %s", text)
		}
	})
}
