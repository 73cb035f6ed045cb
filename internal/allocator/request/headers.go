package request

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"time"

	"google.golang.org/grpc/metadata"
)

// The headers, or gRPC metadata, that carry what Agones' message has no field for.
const (
	KeyHeader          = "Idempotency-Key"
	WaitHeader         = "Squadron-Wait-Seconds"
	WaitPriorityHeader = "Squadron-Wait-Priority"
)

const (
	maxKeyBytes = 256
	maxWait     = 10 * time.Minute
)

// ReadHeaders completes a request that the named caller has sent.
func (r *Request) ReadHeaders(headers metadata.MD, caller string) error {
	read := func(name, want string, take func(string) bool) error {
		switch values := headers.Get(name); {
		case len(values) > 1:
			return fmt.Errorf("%s is given %d times", name, len(values))
		case len(values) == 1 && !take(values[0]):
			return fmt.Errorf("%s must be %s, not %.80q", name, want, values[0])
		}
		return nil
	}
	return cmp.Or(
		read(KeyHeader, fmt.Sprintf("1 to %d bytes", maxKeyBytes), func(key string) bool {
			sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", r.Namespace, caller, key))
			r.Key = hex.EncodeToString(sum[:16])
			return key != "" && len(key) <= maxKeyBytes
		}),
		read(WaitHeader, fmt.Sprintf("a number from 0 to %v", maxWait.Seconds()), func(text string) bool {
			seconds, err := strconv.ParseFloat(text, 64)
			r.Wait = time.Duration(seconds * float64(time.Second))
			return err == nil && seconds >= 0 && seconds <= maxWait.Seconds()
		}),
		read(WaitPriorityHeader, "a 32-bit integer", func(text string) bool {
			priority, err := strconv.ParseInt(text, 10, 32)
			r.WaitPriority = int32(priority)
			return err == nil
		}),
	)
}
