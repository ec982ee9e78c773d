package ordersim

import (
	"net/http"
	"testing"

	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/web/limit/limittest"
)

func TestEveryRouteHasTheCapsThatAreStated(t *testing.T) {
	limittest.Walk(t, newRoutes(nil, "a-token", zap.NewNop()), "../docs/api.md", http.Header{"Authorization": {"Bearer a-token"}})
}
