package postgres

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSibling(t *testing.T) {
	url := run(t, t.TempDir()).URL()

	t.Run("is made once, however many ask", func(t *testing.T) {
		var askers sync.WaitGroup
		for range 4 {
			askers.Go(func() {
				sibling, err := Sibling(t.Context(), url, "orders")
				if assert.NoError(t, err) {
					assert.Contains(t, sibling, "/promisepatch_orders?")
				}
			})
		}
		askers.Wait()
	})
	t.Run("follows a name given as a parameter", func(t *testing.T) {
		sibling, err := Sibling(t.Context(), url+"&dbname=postgres", "Day-Old")
		require.NoError(t, err)
		assert.Equal(t, "postgres_Day-Old", ask(t, sibling, "select current_database()"))
	})
	t.Run("tells a limited role what to ask for", func(t *testing.T) {
		execute(t, url, "create role baker login")
		limited := strings.Replace(url, superuser+"@", "baker@", 1)
		_, err := Sibling(t.Context(), limited, "books")
		require.ErrorContains(t, err, "the role baker may not create databases")

		_, advice, _ := strings.Cut(err.Error(), "run: ")
		execute(t, url, advice)
		_, err = Sibling(t.Context(), limited, "books")
		require.NoError(t, err)
	})
	t.Run("refuses a name that would be cut short", func(t *testing.T) {
		_, err := Sibling(t.Context(), url, strings.Repeat("x", 60))
		require.ErrorContains(t, err, "longer than")
	})
	t.Run("keeps the password out of its errors", func(t *testing.T) {
		_, err := Sibling(t.Context(), "postgres://baker:sesame%zz@/kitchen", "orders")
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "sesame")
	})
}
