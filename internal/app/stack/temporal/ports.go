package temporal

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"runtime"
	"strconv"

	"go.temporal.io/server/common/membership/static"
	"go.temporal.io/server/common/primitives"
	"go.temporal.io/server/temporal"
)

const loopback = "127.0.0.1"

func address(port int) string { return net.JoinHostPort(loopback, strconv.Itoa(port)) }

// ports says where each of Temporal's services listens.
type ports map[primitives.ServiceName]int

func reservePorts() (ports, error) {
	reserved := ports{}
	for _, service := range temporal.DefaultServices {
		port, err := reservePort()
		if err != nil {
			return nil, err
		}
		reserved[primitives.ServiceName(service)] = port
	}
	return reserved, nil
}

func (p ports) hosts() map[primitives.ServiceName]static.Hosts {
	hosts := make(map[primitives.ServiceName]static.Hosts, len(p))
	for service, port := range p {
		hosts[service] = static.SingleLocalHost(address(port))
	}
	return hosts
}

// reservePort finds a port that will still be free in a moment. It has to be:
// Temporal and its UI take no listener, and end the process if they cannot bind.
func reservePort() (int, error) {
	listener, err := listen(0)
	if err != nil {
		return 0, fmt.Errorf("find a free port: %w", err)
	}
	defer listener.Close()
	at, err := netip.ParseAddrPort(listener.Addr().String())
	if err != nil || runtime.GOOS != "linux" { // macOS hands ports out in turn
		return int(at.Port()), err
	}

	// Hanging up first leaves the port in TIME_WAIT. For a minute Linux then
	// gives it only to someone who asks for it by number.
	caller, err := net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(at))
	if err != nil {
		return 0, err
	}
	answerer, err := listener.Accept()
	if err == nil {
		err = answerer.Close()
	}
	return int(at.Port()), errors.Join(err, caller.Close())
}

func listen(port int) (*net.TCPListener, error) {
	return net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(loopback), Port: port})
}
