package grid

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// formulaStarts are what make a spreadsheet run a cell, when it is typed or read from a CSV file.
const formulaStarts = "=+-@＝＋－＠"

var (
	// unplain pairs other line ends with the plain one, and what cannot be seen with nothing.
	unplain = []string{"\r\n", "\n", "\r", "\n", "\ufeff", "", "\u200b", "", "\x1a", "", "\x00", ""}
	// escaped is how a workbook writes a character that XML cannot hold.
	escaped = regexp.MustCompile(`_x[0-9a-fA-F]{4}_`)
)

// plain goes pair by pair, which on a whole file is many times quicker than a [strings.Replacer].
func plain(text string) string {
	for pair := range slices.Chunk(unplain, 2) {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text
}

// tidy trims a cell, and undoes the ways in which a spreadsheet is kept from changing or running one.
func tidy(text string) (string, Kind) {
	text = strings.TrimSpace(text)
	if len(text) > 2 && strings.HasPrefix(text, `="`) && strings.HasSuffix(text, `"`) {
		return strings.TrimSpace(text[2 : len(text)-1]), Text
	}
	rest, guarded := strings.CutPrefix(text, "'")
	if !guarded {
		return text, Text
	}
	if strings.HasPrefix(rest, `"`) {
		if exact, err := strconv.Unquote(rest); err == nil && utf8.ValidString(exact) && !strings.Contains(exact, "\x00") {
			return exact, Quoted
		}
	}
	if startsWithAny(rest, formulaStarts+"0123456789") {
		return rest, Text
	}
	return text, Text
}

func startsWithAny(text, characters string) bool {
	first, size := utf8.DecodeRuneInString(text)
	return size > 0 && strings.ContainsRune(characters, first)
}

// isRemark needs the space, because an order may well be called #1001.
func isRemark(text string) bool {
	return strings.HasPrefix(text, "# ") || strings.HasPrefix(text, "```")
}

// Guard returns text as a cell that reads back the same and that no spreadsheet runs. The apostrophe
// is part of the cell, because a cell's format is lost when its sheet is saved as CSV.
func Guard(text string) string {
	if read, _ := tidy(text); read != text || isRemark(text) || strings.ContainsFunc(text, isUnwritable) ||
		strings.Contains(text, "_x") && escaped.MatchString(text) {
		return Quote(text)
	}
	if startsWithAny(text, formulaStarts) {
		return "'" + text
	}
	return text
}

func isUnwritable(c rune) bool {
	return unicode.IsControl(c) && c != '\n' || c > unicode.MaxASCII && strings.ContainsRune("\ufeff\u200b\u2028\u2029\ufffe\uffff", c)
}

// Quote returns text as a cell of the kind [Quoted], such as '"Total".
func Quote(text string) string {
	return "'" + strings.ReplaceAll(strconv.Quote(text), "_x", `\x5fx`)
}

// longestCell is a little under what a workbook's cell can hold.
const longestCell = 32_000

// longestPiece is the most that fits in a cell however much of it must be escaped.
const longestPiece = longestCell / len(`\x00`)

// MayBeLong reports whether a text should be written as [Pieces].
func MayBeLong(text string) bool { return len(text) > longestPiece }

// Pieces returns a text as quoted cells that give it back when they are joined.
func Pieces(text string) []string {
	var pieces []string
	for text != "" {
		end := min(len(text), longestPiece)
		for back := 1; back < utf8.UTFMax && end < len(text) && !utf8.RuneStart(text[end]); back++ {
			end--
		}
		pieces, text = append(pieces, Quote(text[:end])), text[end:]
	}
	return pieces
}
