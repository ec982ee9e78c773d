package main

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"

	"github.com/promisepatch/promisepatch/internal/temporal/cluster"
)

// temporalFlags say how an outside Temporal is reached.
type temporalFlags struct {
	TemporalAddress       string `help:"An outside Temporal." placeholder:"HOST:PORT"`
	TemporalNamespace     string `help:"Its namespace, if not 'default'." placeholder:"NAME"`
	TemporalAPIKey        string `name:"temporal-api-key" help:"An API key, as for Temporal Cloud." placeholder:"KEY"`
	TemporalTLS           bool   `name:"temporal-tls" help:"Use TLS. An API key or any of the other TLS flags implies it."`
	TemporalTLSCA         string `name:"temporal-tls-ca" help:"The authority of the server's certificate, if the system does not know it." placeholder:"FILE"`
	TemporalTLSServerName string `name:"temporal-tls-server-name" help:"The name in that certificate, if not the address's." placeholder:"NAME"`
	TemporalTLSCert       string `name:"temporal-tls-cert" help:"Our certificate, for mutual TLS." placeholder:"FILE"`
	TemporalTLSKey        string `name:"temporal-tls-key" help:"That certificate's key." placeholder:"FILE"`
}

func (f temporalFlags) temporal() (c cluster.Config, err error) {
	if f.TemporalAddress == "" && f != (temporalFlags{}) {
		return c, errors.New("the other --temporal-* settings are for an outside Temporal, and need --temporal-address")
	}
	c = cluster.Config{Address: f.TemporalAddress, Namespace: f.TemporalNamespace, APIKey: f.TemporalAPIKey}
	if f != (temporalFlags{TemporalAddress: f.TemporalAddress, TemporalNamespace: f.TemporalNamespace}) {
		c.TLS, err = f.tls()
	}
	return c, err
}

func (f temporalFlags) tls() (*tls.Config, error) {
	config := &tls.Config{ServerName: f.TemporalTLSServerName, MinVersion: tls.VersionTLS12}
	if f.TemporalTLSCA != "" {
		authority, err := os.ReadFile(f.TemporalTLSCA)
		if err != nil {
			return nil, fmt.Errorf("--temporal-tls-ca: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(authority) {
			return nil, fmt.Errorf("--temporal-tls-ca: %s holds no certificate in PEM form", f.TemporalTLSCA)
		}
	}
	switch {
	case f.TemporalTLSCert+f.TemporalTLSKey == "":
		return config, nil
	case f.TemporalTLSCert == "" || f.TemporalTLSKey == "":
		return nil, errors.New("mutual TLS needs both --temporal-tls-cert and --temporal-tls-key")
	}
	// It is read for each connection, so that a renewed certificate needs no restart.
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		certificate, err := tls.LoadX509KeyPair(f.TemporalTLSCert, f.TemporalTLSKey)
		if err != nil {
			return nil, fmt.Errorf("--temporal-tls-cert and --temporal-tls-key: %w", err)
		}
		return &certificate, nil
	}
	_, err := config.GetClientCertificate(nil)
	return config, err
}
