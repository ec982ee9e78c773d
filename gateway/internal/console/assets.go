package console

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
)

const assetPath = "/assets/"

//go:embed assets
var assets embed.FS

// assetsVersion changes with any asset, so that a browser may keep each for good.
var assetsVersion = sync.OnceValue(func() string {
	digest := sha256.New()
	files, _ := fs.Glob(assets, "assets/*") // the pattern is well-formed, and what is embedded can be read
	for _, name := range files {
		content, _ := assets.ReadFile(name)
		digest.Write(content)
	}
	return fmt.Sprintf("%.6x", digest.Sum(nil))
})

func assetAddress(name string) string { return assetPath + name + "?v=" + assetsVersion() }

func serveAsset(c echo.Context) error {
	content, err := assets.ReadFile("assets/" + c.Param("name"))
	if err != nil {
		return echo.ErrNotFound
	}
	if c.QueryParam("v") == assetsVersion() {
		c.Response().Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeContent(c.Response(), c.Request(), c.Param("name"), time.Time{}, bytes.NewReader(content))
	return nil
}
