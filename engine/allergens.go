package engine

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// An Allergen is one of the EU's 14 or the US's 9 under any usual name, a family of them, or one of a kitchen's own.
type Allergen string

// knownAllergens gives each allergen its family and its other names. In a kitchen "nuts" may mean
// peanuts too, so it is read as covering them.
var knownAllergens = []struct {
	name, family Allergen
	alsoCalled   string
}{
	{"gluten", "", "cereals containing gluten|cereals with gluten|cereals"},
	{"wheat", "gluten", ""},
	{"spelt", "wheat", ""},
	{"khorasan", "wheat", "kamut|khorasan wheat"},
	{"durum", "wheat", "durum wheat|semolina"},
	{"rye", "gluten", ""},
	{"barley", "gluten", ""},
	{"oats", "gluten", ""},
	{"nuts", "", ""},
	{"peanuts", "nuts", "groundnuts|ground nuts|monkey nuts|arachis"},
	{"tree nuts", "nuts", "treenuts"},
	{"almonds", "tree nuts", ""},
	{"hazelnuts", "tree nuts", "filberts|cobnuts"},
	{"walnuts", "tree nuts", ""},
	{"cashews", "tree nuts", "cashew nuts"},
	{"pecans", "tree nuts", "pecan nuts"},
	{"brazil nuts", "tree nuts", "brazils"},
	{"pistachios", "tree nuts", "pistachio nuts"},
	{"macadamias", "tree nuts", "macadamia nuts|queensland nuts"},
	{"pine nuts", "tree nuts", "pine kernels"},
	{"shellfish", "", ""},
	{"crustaceans", "shellfish", "crustacean shellfish|crustacea"},
	{"prawns", "crustaceans", "shrimp"},
	{"crab", "crustaceans", ""},
	{"lobster", "crustaceans", ""},
	{"crayfish", "crustaceans", ""},
	{"molluscs", "shellfish", "mollusks"},
	{"mussels", "molluscs", ""},
	{"oysters", "molluscs", ""},
	{"clams", "molluscs", ""},
	{"scallops", "molluscs", ""},
	{"squid", "molluscs", ""},
	{"fish", "", "finfish"},
	{"milk", "", "dairy|lactose|cow's milk|dairy products"},
	{"eggs", "", ""},
	{"soy", "", "soya|soybeans|soy beans|soya beans"},
	{"sesame", "", "sesame seeds"},
	{"celery", "", "celeriac"},
	{"mustard", "", ""},
	{"lupin", "", "lupine"},
	{"sulphites", "", "sulfites|sulphur dioxide|sulfur dioxide"},
}

var allergenByWords, allergenFamily = func() (map[string]Allergen, map[Allergen]Allergen) {
	byWords, family := map[string]Allergen{}, map[Allergen]Allergen{}
	for _, a := range knownAllergens {
		byWords[words(string(a.name))], family[a.name] = a.name, a.family
		for name := range strings.SplitSeq(a.alsoCalled, "|") {
			if name != "" {
				byWords[words(name)] = a.name
			}
		}
	}
	return byWords, family
}()

// KnownAllergens returns the allergens and families that every kitchen knows, sorted.
func KnownAllergens() []Allergen { return slices.Sorted(maps.Keys(allergenFamily)) }

// Canonical returns the usual name of a, so that "Dairy" is "milk", and whether every kitchen knows it.
func (a Allergen) Canonical() (usual Allergen, known bool) {
	if usual, known = allergenByWords[words(string(a))]; known {
		return usual, true
	}
	return Allergen(Fold(string(a))), false
}

// within reports whether the canonical allergen a is b or one of b's family.
func (a Allergen) within(b Allergen) bool {
	for ; a != ""; a = allergenFamily[a] {
		if singular(string(a)) == singular(string(b)) {
			return true
		}
	}
	return false
}

// overlaps holds in both directions: "nuts" on a label may be the almonds that a customer excludes.
func (a Allergen) overlaps(b Allergen) bool { return a.within(b) || b.within(a) }

// dietWords is matched against [words]. It errs on the side of finding too much: the cost of that is
// a look from the owner.
var dietWords = func() *regexp.Regexp {
	avoided := []string{"sugar", "meat", "pork", "alcohol", "gelatine?"}
	for _, name := range slices.Sorted(maps.Keys(allergenByWords)) {
		avoided = append(avoided, regexp.QuoteMeta(strings.TrimSpace(name)))
	}
	allergen := "(?:" + strings.Join(avoided, "|") + ")"
	return regexp.MustCompile(` (?:` + strings.Join([]string{
		`\S*al+erg\S*`, `intol+er\S*`, `anaph[iy]la\S*`, `epi ?pen`, `sensitiv\S*`, `reacts?`, `reaction`, `hive`,
		`diet\S*`, `co?eliac`, `diabet\S*`, `pregnan\S*`, `vegan`, `vegetarian`, `veggy`, `pesc[ae]tarian`, `plant based`,
		`kosher`, `halal`, `keto\S*`, `paleo`, `fodmap`, `gf`, `df`, `gluten`, `lactose`, `eggless`, `free (?:from|of)`,
		`low (?:carb|sugar|salt|sodium|fat)`,
		allergen + ` ?free`,
		`(?:no|not|non|never|without|avoid\S*) (?:\S+ ){0,2}` + allergen,
		`(?:not|never|cannot|(?:ca|do|does|must|should|wo)n'?t) (?:eat|tolerate|digest)`,
		`(?:cannot|(?:can|must|should) not|(?:ca|must|should)n'?t) (?:have|contain)`,
	}, "|") + `) `)
}()

// MentionsDiet reports whether a text in English mentions an allergy, an intolerance or a diet.
func MentionsDiet(text string) bool { return text != "" && dietWords.MatchString(words(text)) }
