package console

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/app/doctor"
	"github.com/promisepatch/promisepatch/internal/cases/audit"
	"github.com/promisepatch/promisepatch/internal/cases/state"
	"github.com/promisepatch/promisepatch/internal/cases/view"
	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/text"
	"github.com/promisepatch/promisepatch/internal/text/names"
)

// A tone is the colour in which something is shown. Words always say the same.
type tone string

const (
	good  tone = "good"
	ask   tone = "ask"
	owner tone = "owner"
	quiet tone = "quiet"
)

// A label is a few words in a tone.
type label struct {
	Text string
	Tone tone
}

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// sentenceOf makes one of a clause. An address keeps its case.
func sentenceOf(clause string) string {
	if first, _, _ := strings.Cut(clause, " "); !strings.ContainsAny(first, ":.") {
		clause = capital(clause)
	}
	if strings.HasSuffix(clause, "?") || strings.HasSuffix(clause, ".") {
		return clause
	}
	return clause + "."
}

var english = message.NewPrinter(language.English)

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return english.Sprintf("%d %s", n, many)
}

// timeLeft is what the page's script goes on to count down, in the same words.
func timeLeft(d time.Duration) string {
	switch minutes := int(d.Minutes()); {
	case d <= 0:
		return "no time left"
	case minutes >= 60:
		return fmt.Sprintf("%d h %d min left", minutes/60, minutes%60)
	case minutes >= 1:
		return fmt.Sprintf("%d min left", minutes)
	}
	return fmt.Sprintf("%d s left", int(d.Seconds()))
}

// titleOf names a case by its first fact as that was reported, so that a correction leaves it recognisable.
func titleOf(c view.Summary) string {
	switch {
	case len(c.Reported) > 0:
		return factTitle(c.Reported[0], c) + " (corrected)"
	case len(c.Facts) > 1:
		return factTitle(c.Facts[0], c) + ", and more"
	case len(c.Facts) == 1:
		return factTitle(c.Facts[0], c)
	case c.Report != "":
		return capital(c.Report)
	case len(c.Counts) == 0:
		return "A report"
	}
	return "Orders that cannot be made"
}

func factTitle(f engine.Fact, c view.Summary) string {
	switch f.Kind {
	case engine.FactDelivery:
		missing := slices.DeleteFunc(slices.Sorted(maps.Keys(f.Received)), func(name engine.Name) bool { return !f.Received[name].IsZero() })
		switch {
		case len(missing) == 0 && len(c.Counts)+len(c.Reported) == 0:
			return fmt.Sprintf("Delivery %s came", f.Delivery)
		case len(missing) == 0 || len(missing) > 3:
			return fmt.Sprintf("Delivery %s came short", f.Delivery)
		}
		return fmt.Sprintf("No %s came", names.Join(missing, "or"))
	case engine.FactLate:
		return fmt.Sprintf("Delivery %s is late", f.Delivery)
	case engine.FactLoss:
		return capital(string(f.Ingredient)) + " lost"
	case engine.FactCount:
		return capital(string(f.Ingredient)) + " counted"
	default:
		if !f.Until.IsZero() && !f.Until.After(c.OpenedAt) {
			return capital(string(f.Machine)) + " working again"
		}
		return capital(string(f.Machine)) + " out"
	}
}

// headlineOf counts a case's orders by how they stand.
func headlineOf(c view.Summary) (headline []label) {
	switch {
	case c.State == state.CaseReading:
		return []label{{"Working it out", quiet}}
	case c.State == state.CaseClarifying:
		return []label{{"One question first", ask}}
	case c.State == state.CaseWithdrawn && len(c.Counts) == 0:
		return []label{{"Withdrawn", quiet}}
	case len(c.Counts) == 0:
		return []label{{"No order is threatened", good}}
	}
	add := func(n int, one, many string, t tone) {
		if n > 0 {
			headline = append(headline, label{count(n, one, cmp.Or(many, one)), t})
		}
	}
	add(c.Counts[state.Recovered], "recovered", "", good)
	add(c.Counts[state.Resolved], "resolved by the owner", "", good)
	add(c.Counts[state.Applying], "being changed", "", good)
	add(c.Verdicts[engine.Auto], "to fix", "", good)
	add(c.Verdicts[engine.Ask], "to ask", "", ask)
	add(c.Counts[state.Waiting], "waiting for an answer", "", ask)
	add(c.Counts[state.Escalated], "needs the owner", "need the owner", owner)
	if c.Counts[state.Escalated] > 0 {
		add(c.Verdicts[engine.Owner], "more to come to the owner", "", owner)
	} else {
		add(c.Verdicts[engine.Owner], "for the owner", "", owner)
	}
	add(c.Counts[state.Cleared], "cleared", "", quiet)
	add(c.Counts[state.Superseded], "in another case", "", quiet)
	add(c.Counts[state.Withdrawn], "withdrawn", "", quiet)
	add(c.Uncertain, "of these uncertain", "", owner)
	add(c.Untouched, "untouched", "", quiet)
	return headline
}

var (
	verdicts = map[engine.Verdict]label{engine.Auto: {"Can be fixed", good}, engine.Ask: {"Ask the customer", ask}, engine.Owner: {"For the owner", owner}}
	states   = map[state.Status]label{
		state.Waiting: {"Waiting for an answer", ask}, state.Applying: {"Being changed", good}, state.Recovered: {"Recovered", good},
		state.Escalated: {"Needs the owner", owner}, state.Resolved: {"Resolved", good}, state.Cleared: {"Cleared", quiet},
		state.Superseded: {"In another case", quiet}, state.Withdrawn: {"Withdrawn", quiet},
	}
)

func statusOf(state state.Status, verdict engine.Verdict) label {
	return cmp.Or(states[state], verdicts[verdict])
}

func itemsOf(threats []engine.Threat) string {
	items := make([]string, len(threats))
	for i, threat := range threats {
		items[i] = threat.Item
	}
	return strings.Join(slices.Compact(items), ", ")
}

// whose names the first few of some orders by their customers.
func whose(first []engine.Kept, total int) string {
	all := make([]string, len(first))
	for i, o := range first {
		all[i] = strings.TrimSpace(fmt.Sprintf("%s (order\u00a0%s)", o.Customer, o.Order))
	}
	return text.Some(all, total)
}

// stoppedIn names the first products that are not to be sold.
func stoppedIn(stops []engine.Stop) string {
	var all []engine.Name
	for _, stop := range stops {
		all = append(all, stop.Products...)
	}
	return text.Some(all[:min(len(all), 2)], len(all))
}

// outcomeOf says what the owner decided.
func outcomeOf(o view.ThreatenedOrder) string {
	r := o.Resolution
	what := map[state.Action]string{state.ActAsOrdered: "to make it as ordered", state.ActSwap: "on a swap", state.ActRetime: "to start it at another time", state.ActCancel: "to cancel it"}[r.Action]
	sentence := fmt.Sprintf("%s decided %s", capital(r.By), what)
	switch {
	case r.Overrode && r.Action == state.ActRetime:
		sentence += ", although it will be late"
	case r.Overrode:
		sentence += ", whatever the books say"
	}
	if r.HeardBy != "" {
		sentence += fmt.Sprintf(". %s heard the customer's yes", capital(r.HeardBy))
	}
	if o.State == state.Escalated {
		sentence += ". It is held until the order system shows that"
	}
	return sentence + "."
}

// changeOf says how one order's plan differs from what was seen before.
func changeOf(c db.PlanChange) string {
	plan := func(p *db.Proposed) string {
		return map[engine.Verdict]string{engine.Auto: "fixed with " + p.Fix, engine.Ask: "asked about " + p.Fix, engine.Owner: "for the owner"}[p.Verdict]
	}
	either := cmp.Or(c.Now, c.Was)
	who := fmt.Sprintf("%s (order %s)", either.Customer, either.Order)
	switch {
	case c.Now == nil:
		return who + " is no longer threatened."
	case c.Was == nil:
		return fmt.Sprintf("%s is threatened now, and is %s.", who, plan(c.Now))
	case plan(c.Was) != plan(c.Now):
		return fmt.Sprintf("%s is now %s. Before, it was %s.", who, plan(c.Now), plan(c.Was))
	case c.Was.Version != c.Now.Version:
		return who + " has been changed in the order system."
	}
	return fmt.Sprintf("%s is still %s, for another reason.", who, plan(c.Now))
}

var events = map[audit.Event]string{
	audit.Reserved: "Set aside what its fix needs", audit.Asked: "Sent the question", audit.Prompted: "Asked for a plain yes or no",
	audit.Reminded: "Sent a reminder", audit.Announced: "Told the customer of the swap", audit.Erased: "Erased the customer's personal data",
	audit.Wished: "The customer asked for the same next time", audit.Unwished: "The customer took back their wish for next time",
	audit.Notified: "Told the customer that the question no longer applies", audit.Replied: "Took down the customer's reply",
	audit.Checked: "Ran the ten checks", audit.WriteSent: "Sent the change to the order system", audit.Amended: "Read the change back",
	audit.Moved: "Moved it to another machine", audit.LandedLate: "Found that the change had landed late", audit.Escalated: "Held it for the owner",
	audit.Cleared: "Cleared it", audit.Superseded: "Passed it to another case", audit.Changed: "Changed in the order system",
	audit.Withdrawn: "Withdrew the case", audit.Pinned: "Pinned it", audit.Unpinned: "Unpinned it", audit.HandedOver: "Handed it to the owner",
	audit.ReceiptErased: "Erased the personal words of its receipt", audit.Stalled: "Began to wait for the order system", audit.TillChanged: "Changed it in the till",
	audit.Edited: "Edited it in the order book", audit.Decided: "Made the owner's decision", audit.Kept: "Kept the swap, with nothing to write", audit.Retimed: "Changed its start", audit.Resolved: "Released its hold",
	audit.WordsRead: "Read what the customer wrote", audit.YesTakenBack: "Took back a yes that was recorded by mistake",
	audit.Accepted: "Accepted that it does not suit the customer",
	audit.Restored: "Restored it from a backup; what happened after the backup is not on record",
}

func eventOf(e view.History) string {
	if e.Event == audit.Work {
		return "Marked its work as " + e.Detail
	}
	return cmp.Or(events[e.Event], string(e.Event))
}

var (
	digest  = regexp.MustCompile(`\b([0-9a-f]{8})[0-9a-f]{24}\b`)
	instant = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]{8}Z`)
)

// plainly shortens a check's digests and says its times in the kitchen's own. The API has them whole.
func plainly(finding string, say text.Voice) string {
	return instant.ReplaceAllStringFunc(digest.ReplaceAllString(finding, "$1…"), func(text string) string {
		at, err := time.Parse(time.RFC3339, text)
		if err != nil {
			return text
		}
		return say.When(at) + at.Format(":05")
	})
}

var messageNames = map[state.Step]string{state.StepAsk: "question", state.StepPrompt: "request for a yes or no", state.StepRemind: "reminder", state.StepTell: "notice"}

// mailingOf says how the latest message to a customer has fared.
func mailingOf(m *db.Mailing, say text.Voice) []label {
	if !m.HeldUntil.IsZero() {
		return []label{{fmt.Sprintf("The %s waits for the quiet hours to end, %s.", messageNames[m.Message], say.When(m.HeldUntil)), quiet}}
	}
	return triesOf(messageNames[m.Message], m.Tries, say)
}

func triesOf(message string, tries messaging.Delivery, say text.Voice) []label {
	lines := make([]label, len(tries))
	for i, try := range tries {
		by := strings.TrimSuffix(" by "+messaging.Describe(try.Channel).Title, " by ")
		switch {
		case try.State == messaging.Sent:
			lines[i] = label{fmt.Sprintf("The %s was sent%s, %s.", message, by, say.When(try.Since)), quiet}
		case tries.State() == messaging.Sent:
			lines[i] = label{fmt.Sprintf("Not%s: %s.", by, try.Why), quiet}
		case try.State == messaging.Retrying:
			lines[i] = label{fmt.Sprintf("The %s has not gone%s yet, and is being tried again: %s.", message, by, try.Why), ask}
		default:
			lines[i] = label{fmt.Sprintf("The %s could not be sent%s: %s.", message, by, try.Why), owner}
		}
	}
	return lines
}

func findingOf(state doctor.State) label {
	return map[doctor.State]label{doctor.OK: {"Working", good}, doctor.Off: {"Not in use", quiet}, doctor.Wrong: {"Needs fixing", owner}}[state]
}
