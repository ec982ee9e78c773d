package files

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/cell"
)

var settingNames = []string{
	"name", "timezone", "date_order", "no_preference", "answer_window", "answer_margin", "confirm_window", "decimal_mark", "due_time",
	"reminder", "quiet_hours", "swap_notice", "country", "shop_fields",
}

func (l *loader) readSettings(now time.Time) {
	s, seen := engine.DefaultSettings(), register{}
	for r := range l.each(settingsTable) {
		r.need("setting")
		setting := choice(r, "setting", "setting", settingNames...)
		if setting == "" || !seen.first(r, "setting", setting) || r.text("value") == "" {
			continue
		}
		switch setting {
		case "name":
			s.Name = r.name("value")
		case "timezone":
			s.Timezone, l.zoneSet = zoneIn(r), true
		case "country":
			s.Country = countryIn(r)
		case "shop_fields":
			s.ShopFields = r.list("value")
		case "date_order":
			s.Dates = choice(r, "value", "date order", "dmy", "mdy")
			l.badDates = s.Dates == ""
		case "decimal_mark":
			if s.DecimalMark = map[string]string{".": "point", ",": "comma"}[r.text("value")]; s.DecimalMark == "" {
				s.DecimalMark = choice(r, "value", "decimal mark", "point", "comma")
			}
		case "due_time":
			var err error
			s.DueTime, err = cell.Clock(r.text("value"))
			r.ok("value", err)
		case "reminder":
			if !isOff(r.text("value")) {
				s.Reminder = *cmp.Or(r.duration("value"), new(time.Duration))
			}
		case "quiet_hours":
			if !isOff(r.text("value")) {
				var err error
				s.QuietHours, err = cell.Hours(r.text("value"))
				r.ok("value", err)
			}
		case "swap_notice":
			s.SwapNotices = choice(r, "value", "choice", "yes", "no", "on", "off", "true", "false") != "" && !isOff(r.text("value"))
		case "no_preference":
			s.AskWithoutPreference = choice(r, "value", "choice", "owner", "ask") == "ask"
		case "answer_window":
			s.AnswerWindow = windowIn(r)
		case "confirm_window":
			s.ConfirmWindow = windowIn(r)
		case "answer_margin":
			if margin := r.duration("value"); margin != nil {
				s.AnswerMargin = *margin
			}
		}
	}
	if t := l.tables[settingsTable]; t != nil && t.incomplete {
		l.badDates = s.Dates == ""
	}
	l.kitchen.Settings = s
	l.calendar, _ = cell.NewCalendar(s, now) // zoneIn has reported a bad zone
}

func isOff(value string) bool {
	return slices.Contains([]string{"no", "off", "none", "false"}, engine.Fold(value))
}

// zoneIn also tries the usual capitals, because "europe/london" is found on some systems and not on others.
func zoneIn(r row) string {
	written := r.name("value")
	usual := []byte(strings.ToLower(strings.ReplaceAll(written, " ", "_")))
	for i, c := range usual {
		if 'a' <= c && c <= 'z' && (i == 0 || usual[i-1] == '/' || usual[i-1] == '_') {
			usual[i] = c - 'a' + 'A'
		}
	}
	var err error
	for _, zone := range []string{strings.ReplaceAll(string(usual), "Utc", "UTC"), written} {
		if _, err = cell.NewCalendar(engine.Settings{Timezone: zone}, time.Time{}); err == nil {
			return zone
		}
	}
	r.ok("value", err)
	return "UTC"
}

func countryIn(r row) engine.Country {
	country := engine.Country(strings.ToUpper(r.name("value")))
	if usual, isOtherName := map[engine.Country]engine.Country{"UK": "GB", "USA": "US"}[country]; isOtherName {
		return usual
	}
	if !country.IsKnown() {
		r.fail("value", "'%s' is not a country's two-letter code; write one such as GB or US, or leave it blank to go by the time zone", r.name("value"))
	}
	return country
}

func windowIn(r row) time.Duration {
	window := r.duration("value")
	if window == nil {
		return 0
	}
	if *window == 0 {
		r.fail("value", "a window of 0 leaves nobody time to answer; write one such as 30m or 24h")
	}
	return *window
}
