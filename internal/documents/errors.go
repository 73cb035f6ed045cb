package documents

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Plain words a value of the wrong type without the names of Go's.
func Plain(err error) error {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	wanted := map[string]string{"struct": "an object", "map": "an object", "slice": "a list", "string": "text in quotes", "bool": "true or false"}[mismatch.Type.Kind().String()]
	if wanted == "" {
		wanted = "a whole number that fits " + mismatch.Type.Kind().String()
	}
	// The path includes the types that are embedded along it.
	path := slices.DeleteFunc(strings.Split(mismatch.Field, "."), func(step string) bool {
		return strings.HasPrefix(step, "plain") || strings.IndexFunc(step, unicode.IsUpper) == 0
	})
	return fmt.Errorf("%s: found %s, where %s belongs", strings.Join(path, "."), mismatch.Value, wanted)
}
