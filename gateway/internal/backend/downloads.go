package backend

import (
	"mime"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases/receipt"
	"github.com/promisepatch/promisepatch/internal/cases/view"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store/pgtext"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// WorkbookType is the media type of an XLSX workbook.
const WorkbookType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

// SendWorkbook answers with a workbook, for a browser to save under a name.
func SendWorkbook(c echo.Context, name string, workbook []byte) error {
	SaveAs(c, name+".xlsx")
	return c.Blob(http.StatusOK, WorkbookType, workbook)
}

// SaveAs has a browser save the answer as a file.
func SaveAs(c echo.Context, filename string) {
	c.Response().Header().Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": filename}))
}

// Receipts returns the receipts of the case that a request is about, or of the one order that it asks for.
func (s *Services) Receipts(c echo.Context, by staff.Actor, w view.Window) (receipt.File, error) {
	only := c.QueryParam("order")
	if !pgtext.Valid(only) {
		return receipt.File{}, problem.New(problem.Malformed, "unreadable_text", "The order has characters in it that no order has.")
	}
	return s.Views.Receipts(c.Request().Context(), by, engine.CaseID(c.Param("case")), engine.OrderID(only), w)
}
