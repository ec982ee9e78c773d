package temporal

import (
	"errors"
	"fmt"
	"sync/atomic"

	"go.temporal.io/server/common/cluster"
	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/dynamicconfig"
	"go.temporal.io/server/common/primitives"

	temporalconfig "github.com/promisepatch/promisepatch/temporal-config"
)

// These are written into the database at first start, and can never change.
const (
	clusterName   = "promisepatch"
	historyShards = 4
)

func serverConfig(stores map[string]config.DataStore, ports ports) *config.Config {
	frontend := address(ports[primitives.FrontendService])
	services := make(map[string]config.Service, len(ports))
	for name, port := range ports {
		services[string(name)] = config.Service{RPC: config.RPC{BindOnIP: loopback, GRPCPort: port}}
	}
	return &config.Config{
		Global:       config.Global{Membership: config.Membership{BroadcastAddress: loopback}},
		Services:     services,
		PublicClient: config.PublicClient{HostPort: frontend},
		Persistence: config.Persistence{
			DefaultStore:     mainStore,
			VisibilityStore:  visibilityStore,
			NumHistoryShards: historyShards,
			DataStores:       stores,
		},
		ClusterMetadata: &cluster.Config{
			MasterClusterName:        clusterName,
			CurrentClusterName:       clusterName,
			FailoverVersionIncrement: 10,
			ClusterInformation: map[string]cluster.ClusterInformation{
				clusterName: {Enabled: true, InitialFailoverVersion: 1, RPCAddress: frontend},
			},
		},
	}
}

// dynamicConfig is the shipped file, but for its quick refresh of namespaces. That shortens the start,
// and afterwards would be most of what an idle server does.
type dynamicConfig struct {
	values     dynamicconfig.StaticClient
	hasStarted atomic.Bool
}

func (c *dynamicConfig) GetValue(key dynamicconfig.Key) []dynamicconfig.ConstrainedValue {
	if key == dynamicconfig.NamespaceCacheRefreshInterval.Key() && c.hasStarted.Load() {
		return nil
	}
	return c.values.GetValue(key)
}

func loadDynamicConfig() (*dynamicConfig, error) {
	file := dynamicconfig.LoadYamlFile([]byte(temporalconfig.DynamicConfig))
	// A misspelt key is only a warning to Temporal, and would go unnoticed.
	if err := errors.Join(file.Err(), errors.Join(file.Warnings...)); err != nil {
		return nil, fmt.Errorf("read Temporal's dynamic config: %w", err)
	}
	values := make(dynamicconfig.StaticClient, len(file.Map))
	for key, value := range file.Map {
		values[key] = value
	}
	return &dynamicConfig{values: values}, nil
}
