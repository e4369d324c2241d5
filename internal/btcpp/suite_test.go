package btcpp_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestBTCPP(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "btcpp")
}
