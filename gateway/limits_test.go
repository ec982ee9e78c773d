package gateway_test

import (
	"net/http"
	"testing"

	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/fixtures"
	"github.com/promisepatch/promisepatch/gateway"
	"github.com/promisepatch/promisepatch/internal/app/metrics"
	"github.com/promisepatch/promisepatch/internal/web/limit/limittest"
)

func TestEveryRouteHasTheCapsThatAreStated(t *testing.T) {
	services := gateway.Services{Log: zap.NewNop(), Story: &fixtures.Story{}} // a demo has every route
	limittest.Walk(t, gateway.New(gateway.Config{Services: services, Metrics: metrics.New(nil, nil)}), "../docs/api.md", http.Header{})
}
