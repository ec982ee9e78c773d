package imports

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/merge"
	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/sheets"
	"github.com/promisepatch/promisepatch/internal/step"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/words"
)

// A draft is the kitchen as an import would leave it.
type draft struct {
	kitchen.Revision
	merge.Result
	given  sheets.Tables
	choose func(merge.Topic) merge.Side
	orders []engine.Order // for the book: those that are new, changed or closed
}

// draft returns what it has merged even if that is refused.
func (d Dock) draft(ctx context.Context, q *db.Queries, files sheets.Loaded, choose func(merge.Topic) merge.Side) (*draft, error) {
	was, err := kitchen.Records(ctx, q)
	if err != nil {
		return nil, err
	}
	given, here := files.Given(), was.Tables()
	oneOffs := slices.DeleteFunc(slices.Clone(given[sheets.Swaps]), func(r sheets.Row) bool {
		return !isOneOff(r) || slices.ContainsFunc(here[sheets.Swaps], func(known sheets.Row) bool { return slices.Equal(r, known) })
	})
	if d.Book == nil {
		delete(given, sheets.Orders)
	}
	dr := &draft{Revision: kitchen.Revision{Was: was}, given: offered(given), choose: choose}
	request := merge.Request{Here: offered(here), Choose: choose, Zone: words.Of(files.Kitchen.Catalog).Zone}
	if request.Baselines, err = baselines(ctx, q, given); err != nil {
		return nil, err
	}
	if request.Files, err = stillToDo(ctx, q, dr.given, here); err != nil {
		return nil, err
	}
	dr.Result = merge.Merge(request)
	dr.addMentioned(files.Kitchen.Machines)
	if d.Book != nil {
		dr.pickOrders(files)
	}

	merged := maps.Clone(dr.Tables)
	merged[sheets.Swaps] = slices.Concat(merged[sheets.Swaps], oneOffs)
	delete(merged, sheets.Orders)
	if dr.Now, err = sheets.Read(sheets.Source{Base: merged}); err != nil {
		return dr, merge.Explain(err, merged)
	}
	if err := orders.Check(dr.orders); err != nil {
		return dr, err
	}
	return dr, dr.Check(ctx, q)
}

func isOneOff(swap sheets.Row) bool { return sheets.Swaps.Cell(swap, "one_off") != "" }

// offered leaves out the one-off swaps, which a file can bring and cannot take away.
func offered(tables sheets.Tables) sheets.Tables {
	if swaps, ok := tables[sheets.Swaps]; ok {
		tables[sheets.Swaps] = slices.DeleteFunc(swaps, isOneOff)
	}
	return tables
}

func baselines(ctx context.Context, q *db.Queries, of sheets.Tables) (map[sheets.TableName][]merge.Baseline, error) {
	rows, err := q.Baselines(ctx, db.Texts(slices.Collect(maps.Keys(of))...))
	// Until it was first imported, a table was as it is in a new kitchen.
	all := map[sheets.TableName][]merge.Baseline{}
	fresh := merge.Remember(sheets.Loaded{Kitchen: engine.Kitchen{Catalog: engine.Catalog{Settings: engine.DefaultSettings()}}}.Tables())
	for table := range of {
		all[table] = []merge.Baseline{{}}
		maps.Copy(all[table][0], fresh[table])
	}
	for _, row := range rows {
		if row.Exported {
			all[row.TableName] = append(all[row.TableName], row.Baseline)
		} else {
			maps.Copy(all[row.TableName][0], row.Baseline)
		}
	}
	return all, err
}

// stillToDo keeps a file from reopening an order, or from taking back work that has begun, whose stock would be used twice.
func stillToDo(ctx context.Context, q *db.Queries, given, here sheets.Tables) (sheets.Tables, error) {
	var ids []string
	for _, r := range slices.Concat(given[sheets.Orders], given[sheets.Production]) {
		ids = append(ids, r[0])
	}
	rows, err := q.ClosedOrders(ctx, ids)
	closed, begun := map[string]bool{}, map[string]bool{}
	for _, id := range rows {
		closed[string(id)] = true
	}
	left := maps.Clone(given)
	if all, ok := given[sheets.Orders]; ok {
		left[sheets.Orders] = slices.DeleteFunc(slices.Clone(all), func(r sheets.Row) bool { return closed[r[0]] })
	}
	if all, ok := given[sheets.Production]; ok {
		var tasks []sheets.Row
		for _, r := range here[sheets.Production] {
			if sheets.Production.Cell(r, "state") != string(engine.Scheduled) {
				tasks, begun[merge.Key(sheets.Production, r)] = append(tasks, r), true
			}
		}
		left[sheets.Production] = append(tasks, slices.DeleteFunc(slices.Clone(all), func(r sheets.Row) bool {
			return closed[r[0]] || begun[merge.Key(sheets.Production, r)]
		})...)
	}
	return left, err
}

// addMentioned adds the machines that files without an equipment table name.
func (d *draft) addMentioned(machines []engine.Machine) {
	if _, ok := d.given[sheets.Equipment]; ok {
		return
	}
	for _, m := range machines {
		if !slices.ContainsFunc(d.Was.Kitchen.Machines, func(known engine.Machine) bool { return known.Name == m.Name }) {
			d.Tables[sheets.Equipment] = append(slices.Clip(d.Tables[sheets.Equipment]), sheets.Row{string(m.Name)})
			d.Changes = append(d.Changes, merge.Change{Topic: merge.Topic(sheets.Equipment), Kind: merge.Added, Name: string(m.Name)})
		}
	}
}

// taken returns the changes that the import makes.
func (d *draft) taken() []merge.Change {
	return slices.Concat(d.Changes, slices.DeleteFunc(slices.Clone(d.Clashes), func(c merge.Change) bool { return d.choose(c.Topic) != merge.File }))
}

func (d *draft) pickOrders(files sheets.Loaded) {
	const topic = merge.Topic(sheets.Orders)
	taken, open := map[string]bool{}, make(map[string]engine.OrderID, len(d.Was.Kitchen.Orders))
	for _, c := range d.taken() {
		taken[c.Key] = taken[c.Key] || c.Topic == topic
	}
	for _, o := range d.Was.Kitchen.Orders {
		open[engine.Fold(string(o.ID))] = o.ID
	}
	for _, o := range files.Kitchen.Orders {
		key := engine.Fold(string(o.ID))
		if o.State = ""; !taken[key] { // if it is closed meanwhile, it stays so
			continue
		}
		if id, ok := open[key]; ok { // the book keeps what it is made as, which only a case may change
			o.ID, o.Lines = id, slices.Clone(o.Lines)
			for i := range o.Lines {
				o.Lines[i].Recipe = ""
			}
		}
		d.orders = append(d.orders, o)
	}
	for _, listed := range slices.Sorted(maps.Keys(files.Closed)) {
		if id, ok := open[engine.Fold(string(listed))]; ok {
			d.orders = append(d.orders, engine.Order{ID: id, State: files.Closed[listed]})
			d.Changes = append(d.Changes, merge.Change{Topic: topic, Kind: merge.Changed, Name: "Order " + string(id), Was: "open", Now: string(files.Closed[listed])})
		}
	}
}

// digest tells whether two drafts put the same to the owner.
func (d *draft) digest() engine.Digest {
	sum := sha256.New()
	for i, c := range slices.Concat(d.Changes, d.Clashes) {
		fmt.Fprintf(sum, "%t %q %q\n", i < len(d.Changes), c.Topic, c.String())
	}
	return engine.Digest(fmt.Sprintf("%x", sum.Sum(nil)[:16]))
}

// save stores all but the orders. What is only added is counted in the history, not listed.
func (d *draft) save(ctx context.Context, q *db.Queries, id step.ImportID) error {
	if err := d.Save(ctx, q); err != nil {
		return err
	}
	if err := saveBaselines(ctx, q, d.Next, false); err != nil {
		return err
	}
	var changes []merge.Change
	added := map[merge.Topic]int{}
	for _, c := range d.taken() {
		if c.Kind == merge.Added {
			added[c.Topic]++
		} else {
			changes = append(changes, c)
		}
	}
	for _, topic := range slices.Sorted(maps.Keys(added)) {
		changes = append(changes, merge.Change{Topic: topic, Kind: merge.Added, Name: fmt.Sprintf("%d in %s", added[topic], topic.Title())})
	}
	return kitchen.Log(ctx, q, kitchen.Edit{By: d.By, At: d.At, Import: id, Changes: changes})
}

func saveBaselines(ctx context.Context, q *db.Queries, all map[sheets.TableName]merge.Baseline, exported bool) error {
	for table, baseline := range all {
		if err := q.SaveBaseline(ctx, db.SaveBaselineParams{TableName: table, Exported: exported, Baseline: baseline}); err != nil {
			return err
		}
	}
	return nil
}
