package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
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
	{"hazelnuts", "tree nuts", "filberts|cobnuts|hazel nuts"},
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
	{"soy", "", "soya|soybeans|soyabeans|soy beans|soya beans"},
	{"sesame", "", "sesame seeds"},
	{"celery", "", "celeriac"},
	{"mustard", "", ""},
	{"lupin", "", "lupine|lupin beans"},
	{"sulphites", "", "sulfites|sulphur dioxide|sulfur dioxide"},
}

// allergenSources are the foods and the derivatives in which each allergen usually comes.
var allergenSources = map[Allergen]string{
	"gluten":      "triticale",
	"wheat":       "flour|wholemeal|wholewheat|wheatgerm|bran|bulgur|couscous|einkorn|emmer|farro|freekeh|seitan|breadcrumbs|panko|rusk",
	"barley":      "malt|malted barley|beer|stout|ale",
	"oats":        "oatmeal",
	"nuts":        "praline|nougat",
	"almonds":     "marzipan|frangipane|amaretti",
	"hazelnuts":   "gianduja",
	"crustaceans": "scampi|langoustines|krill|crawfish",
	"molluscs":    "cockles|whelks|winkles|snails|octopus|cuttlefish|abalone|calamari",
	"fish": "salmon|trout|steelhead|tuna|bonito|cod|haddock|hake|pollock|pollack|coley|mackerel|herring|kippers|sardines|pilchards|anchovies|" +
		"bass|seabass|sea bass|bream|sea bream|halibut|plaice|tilapia|snapper|monkfish|swordfish|eel|caviar|roe|isinglass|surimi|worcestershire",
	"milk": "whey|casein|caseinate|lactalbumin|lactoglobulin|butter|butterfat|buttermilk|milkfat|ghee|cream|creme fraiche|crème fraîche|" +
		"cheese|curds|yoghurt|yogurt|kefir|quark|mascarpone|ricotta|mozzarella|parmesan|cheddar|feta|paneer",
	"eggs":      "yolks|albumen|albumin|ovalbumin|lysozyme|meringue|mayonnaise|mayo",
	"soy":       "tofu|tempeh|miso|edamame|tamari",
	"sesame":    "tahini|tahina|benne|halva",
	"mustard":   "dijon",
	"sulphites": "so2|metabisulphite|metabisulfite|bisulphite|bisulfite|e220|e221|e222|e223|e224|e226|e227|e228",
}

// allergenByName has the allergens' own names, reduced by [words]. allergenByWords has their sources too.
var allergenByName, allergenByWords, allergenFamily = func() (byName, byWords map[string]Allergen, family map[Allergen]Allergen) {
	byName, byWords, family = map[string]Allergen{}, map[string]Allergen{}, map[Allergen]Allergen{}
	enterAll := func(index map[string]Allergen, a Allergen, names string) {
		for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == '|' }) {
			index[words(name)] = a
		}
	}
	for _, a := range knownAllergens {
		family[a.name] = a.family
		enterAll(byName, a.name, string(a.name)+"|"+a.alsoCalled)
		enterAll(byWords, a.name, allergenSources[a.name])
	}
	maps.Copy(byWords, byName)
	return byName, byWords, family
}()

// KnownAllergens returns the allergens and families that every kitchen knows, sorted.
func KnownAllergens() []Allergen { return slices.Sorted(maps.Keys(allergenFamily)) }

// formWords say in which form an allergen comes, and name none themselves: "egg whites", "skimmed milk powder".
var formWords = strings.Fields(words("white whole dried fresh frozen raw ground flaked chopped roasted toasted blanched smoked rolled liquid pasteurised pasteurized " +
	"skimmed condensed evaporated hydrolysed hydrolyzed powdered salted unsalted double single sour plain powder solid protein fat oil paste meal starch germ " +
	"extract essence lecithin sauce stock seed kernel flake salt syrup vinegar fillet product derivative cow goat sheep ewe buffalo hen duck " +
	"sodium potassium calcium emulsifier preservative of from trace may contain"))

// ambiguousFormWords name an allergen by themselves, but only a form after another food: "peanut butter", "rice flour".
var ambiguousFormWords = []string{"milk", "butter", "cream", "cheese", "yoghurt", "yogurt", "curd", "flour", "bran"}

// allergensIn returns the known allergens that a phrase names, and whether it understood every word.
func allergensIn(phrase string) (found []Allergen, isUnderstood bool) {
	const longestName = 3
	rest, isAfterAFood := strings.Fields(words(phrase)), false
	for isUnderstood = true; len(rest) > 0; {
		length := min(len(rest), longestName)
		for length > 1 && allergenByWords[" "+strings.Join(rest[:length], " ")+" "] == "" {
			length--
		}
		name := strings.Join(rest[:length], " ")
		switch a := allergenByWords[" "+name+" "]; {
		case isAfterAFood && slices.Contains(ambiguousFormWords, name), a == "" && slices.Contains(formWords, name):
		case a == "":
			isUnderstood, isAfterAFood = false, true
		default:
			found, isAfterAFood = append(found, a), true
		}
		rest = rest[length:]
	}
	// "wheat gluten" is wheat.
	all := sortedSet(found)
	found = slices.DeleteFunc(slices.Clone(all), func(family Allergen) bool {
		return slices.ContainsFunc(all, func(a Allergen) bool { return a != family && a.within(family) })
	})
	return found, isUnderstood && len(found) > 0
}

// Canonical returns the usual name of a, so that "Dairy" and "whey powder" are "milk", and whether every kitchen knows it.
func (a Allergen) Canonical() (usual Allergen, known bool) {
	usual, known = allergenByWords[words(string(a))]
	if known {
		return usual, true
	}
	if found, isUnderstood := allergensIn(string(a)); isUnderstood && len(found) == 1 {
		return found[0], true
	}
	return Allergen(Fold(string(a))), false
}

// IsUnderstood reports whether a names known allergens, and nothing else.
func (a Allergen) IsUnderstood() bool {
	_, isUnderstood := allergensIn(string(a))
	return isUnderstood
}

// Resembles returns the known name of which a is likely a misspelling: "dairy" for "diary".
func (a Allergen) Resembles() (Allergen, bool) {
	typed := words(string(a))
	letters := slices.Sorted(slices.Values([]byte(typed)))
	for _, name := range slices.Sorted(maps.Keys(allergenByName)) {
		distance := levenshtein.ComputeDistance(typed, name)
		isTransposed := distance == 2 && slices.Equal(letters, slices.Sorted(slices.Values([]byte(name))))
		if word := strings.TrimSpace(name); isTransposed || distance <= (len(word)+1)/5 && typed[1] == name[1] {
			if usual := allergenByWords[name]; words(string(usual)) == name {
				return usual, true
			}
			return Allergen(word), true
		}
	}
	return "", false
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
