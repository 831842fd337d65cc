// Reads pairs of a kind and a manifest, and prints each manifest as its plain type writes it back.
package main

import (
	"encoding/json"
	"log"
	"os"
)

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	var asked [][2]json.RawMessage
	must(json.NewDecoder(os.Stdin).Decode(&asked))
	var read []any
	for _, pair := range asked {
		var kind string
		must(json.Unmarshal(pair[0], &kind))
		manifest := empty(kind)
		must(json.Unmarshal(pair[1], manifest))
		read = append(read, manifest)
	}
	must(json.NewEncoder(os.Stdout).Encode(read))
}
