package backend

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/promisepatch/promisepatch/internal/kitchen/edit/imports"
	"github.com/promisepatch/promisepatch/internal/web/limit"
)

var (
	// An upload has room for its files as base64, and for what is around them.
	upload = limit.Caps{Body: (imports.LargestUpload>>20*4/3 + 2) << 20, Time: 15 * time.Minute}
	export = limit.Caps{Body: limit.Ordinary.Body, Time: upload.Time}
	// A page opens its stream again when it ends.
	stream = limit.Caps{Body: limit.Ordinary.Body, Time: time.Hour}
)

// Caps lists the gateway's routes whose caps are not the ordinary ones.
var Caps = limit.Routes{
	"POST /imports": upload, "POST /api/v1/imports": upload, "POST /api/v1/gate": upload,
	"GET /export": export, "GET /api/v1/export": export,
	"GET /events": stream,
}

// IsUpload reports whether a request is one of those that may be large. Each is read only once its sender is known.
func IsUpload(c echo.Context) bool { return Caps.Of(c.Request().Method, c.Path()) == upload }

// ExtendReadDeadline extends the read deadline, to give a slow connection all of the route's time to send its body. It is
// called only once the sender is known; others get the ordinary time.
func ExtendReadDeadline(c echo.Context) {
	deadline, _ := c.Request().Context().Deadline()
	_ = http.NewResponseController(c.Response()).SetReadDeadline(deadline.Add(limit.Grace)) // at worst, the ordinary time holds
}
