package gameserver_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestGameServer(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "GameServer")
}
