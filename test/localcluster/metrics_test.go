package localcluster_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/test/localcluster"
)

var _ = It("gives the sidecars of many Pods that start at once no address twice", func() {
	given := map[string]bool{}
	for range 1000 {
		address, err := localcluster.FreeAddress()
		Expect(err).NotTo(HaveOccurred())
		Expect(given[address]).To(BeFalse(), address)
		given[address] = true
	}
})
