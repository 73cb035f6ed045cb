package v1alpha1_test

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

func FuzzWholeNumbers(f *testing.F) {
	f.Add(int64(110), int8(1))
	f.Add(int64(-5_000_000_000), int8(-127))
	f.Add(int64(1<<53-1), int8(0))
	f.Fuzz(func(t *testing.T, whole int64, off int8) {
		whole %= 1 << 53
		// The API server's margin is a billionth part of the sum of the number and the whole one.
		number := float64(whole) * (1 + 2e-9*float64(off)/128)
		var server v1alpha1.GameServer
		g := NewWithT(t)
		g.Expect(json.Unmarshal(fmt.Appendf(nil, `{"status":{"counters":{"a":{"count":%v,"capacity":%d}}}}`, number, math.MaxInt64), &server)).To(Succeed())
		g.Expect(server.Status.Counters["a"].Counter).To(Equal(v1alpha1.Counter{Count: int64(math.Round(number)), Capacity: math.MaxInt64}))
	})
}
