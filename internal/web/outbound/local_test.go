package outbound_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/promisepatch/promisepatch/internal/web/outbound"
)

func TestHostsThatTheInternetCannotReach(t *testing.T) {
	for host := range strings.FieldsSeq("127.0.0.1 127.1 ::1 0.0.0.0 10.1.2.3 172.16.0.9 192.168.1.20 ::ffff:192.168.1.20 169.254.1.1 " +
		"100.101.102.103 fd00::1 fe80::1%en0 localhost LOCALHOST. shop.localhost laptop Laptop.local till.lan nas.home.arpa") {
		assert.True(t, outbound.IsLocal(host), host)
	}
	for host := range strings.FieldsSeq("203.0.113.7 2001:db8::1 172.32.0.1 orders.example.com local.example.com") {
		assert.False(t, outbound.IsLocal(host), host)
	}
}
