// Command commissary writes the benchmarks' large kitchen to FOLDER, and its bad news to FOLDER.facts.json.
package main

import (
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"

	"github.com/promisepatch/promisepatch/internal/testkit/bench"
)

func main() {
	var c bench.Commissary
	flag.IntVar(&c.Orders, "orders", 100_000, "how many orders")
	flag.BoolVar(&c.IsScarce, "scarce", false, "have too little of the substitute")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: commissary [-orders N] [-scarce] FOLDER")
	}
	folder := filepath.Clean(flag.Arg(0))
	if err := errors.Join(os.CopyFS(folder, c.Files()), os.WriteFile(folder+".facts.json", []byte(`{"facts": `+bench.NoRaspberries+"}\n"), 0o600)); err != nil {
		log.Fatal(err)
	}
}
