//go:build conformance

package stories_test

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The suite's other scenarios call tools, prompts and resources of its own naming, or need sessions or capabilities that are not declared.
func TestTheMCPConformanceSuite(t *testing.T) {
	w := newWorld(t, hollowOak)
	product, err := url.Parse(w.url)
	require.NoError(t, err)
	withToken := httputil.NewSingleHostReverseProxy(product) // the suite cannot send one; Host and Origin pass as they are
	withToken.Transport = service
	front := httptest.NewServer(withToken)
	defer front.Close()

	for _, scenario := range []string{"server-initialize", "ping", "tools-list", "dns-rebinding-protection"} {
		suite := exec.CommandContext(t.Context(), "npx", "--yes", "@modelcontextprotocol/conformance@0.1.16", "server", "--url", front.URL+"/mcp", "--scenario", scenario)
		suite.Dir = t.TempDir()
		out, err := suite.CombinedOutput()
		t.Log(string(out))
		require.NoError(t, err, scenario)
		assert.Contains(t, string(out), " 0 failed, 0 warnings", scenario)
	}
}
