package documents

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
)

// A yamlCheck measures the documents of one source. The libraries count the aliases that they follow, but
// not the size of what those name.
type yamlCheck struct{ limit, size, values int }

// bytesPerValue is less than any manifest has on average. The libraries spend hundreds on each.
const bytesPerValue = 8

func (c *yamlCheck) check(node *yamlv3.Node, depth int) error {
	switch c.size, c.values = c.size+len(node.Value), c.values+1; {
	case c.size > c.limit:
		return fmt.Errorf("with its aliases written out, it is larger than %d MiB", c.limit>>20)
	case c.values > c.limit/bytesPerValue:
		return fmt.Errorf("with its aliases written out, it has more than %d keys and values", c.limit/bytesPerValue)
	case depth > maxDepth:
		return fmt.Errorf("line %d: %w", node.Line, errTooDeep)
	case node.Kind == yamlv3.AliasNode:
		return c.check(node.Alias, depth+1)
	}
	lines := map[string]int{}
	for i, child := range node.Content {
		// A repeated key is how a forgotten "---" shows. One that overrides a merge is no repeat.
		if node.Kind == yamlv3.MappingNode && i%2 == 0 && child.Kind == yamlv3.ScalarNode {
			if first, repeated := lines[child.Value]; repeated {
				return fmt.Errorf("line %d: mapping key %.80q already defined at line %d", child.Line, child.Value, first)
			}
			lines[child.Value] = child.Line
		}
		if err := c.check(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// Go takes minutes to decode a quantity such as 1e-999999999, or one with a million digits.
var slowQuantity = regexp.MustCompile(`^\s*[-+]?([0-9.]*[eE][-+]?[0-9]{3}|[0-9.]{66})`)

// isQuantity reports whether a Pod or a volume claim has a quantity at the end of this path.
func isQuantity(path []string) bool {
	n := len(path)
	return n > 1 && (slices.Contains([]string{"limits", "requests", "overhead"}, path[n-2]) || path[n-1] == "divisor" || path[n-1] == "sizeLimit")
}

// checkJSON also blanks out a fraction of zero, which kubectl takes for an integer and Go does not.
func checkJSON(document []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	return checkValue(document, decoder, make([]string, 0, maxDepth+1))
}

func checkValue(document []byte, decoder *json.Decoder, path []string) error {
	if len(path) > maxDepth {
		return errTooDeep
	}
	token, err := decoder.Token()
	if err != nil {
		return err
	}
	opening, nests := token.(json.Delim)
	if !nests {
		if isQuantity(path) && slowQuantity.MatchString(fmt.Sprint(token)) {
			return fmt.Errorf("%.80s.%.80s: %.40q is out of range for a quantity", path[len(path)-2], path[len(path)-1], fmt.Sprint(token))
		}
		if number, ok := token.(json.Number); ok {
			if _, fraction, found := strings.Cut(string(number), "."); found && strings.Trim(fraction, "0") == "" {
				copy(document[int(decoder.InputOffset())-len(fraction)-1:], strings.Repeat(" ", len(fraction)+1))
			}
		}
		return nil
	}
	for seen := map[string]bool{}; decoder.More(); {
		var key string
		if opening == '{' {
			if token, err = decoder.Token(); err != nil {
				return err
			}
			if key = token.(string); seen[key] {
				return fmt.Errorf("duplicate field %.80q", key)
			}
			seen[key] = true
		}
		if err := checkValue(document, decoder, append(path, key)); err != nil {
			return err
		}
	}
	_, err = decoder.Token()
	return err
}
