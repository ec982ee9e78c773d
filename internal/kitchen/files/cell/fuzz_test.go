package cell_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/kitchen/files/cell"
)

func FuzzAnAmountThatNeedsNoNotationIsTheSameInAll(f *testing.F) {
	for _, text := range []string{"2", "1,250", "1.250,5 g", "1 1/2 cups", "5e-05", "1.5E+01", "½"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		plain, _, plainErr := cell.EitherMark.Amount(text)
		for _, n := range []cell.Notation{cell.DecimalPoint, cell.DecimalComma, cell.LikelyPoint, cell.OnlyPoint, cell.OnlyComma} {
			q, _, err := n.Amount(text)
			if plainErr == nil {
				require.NoError(t, err)
				require.Equal(t, plain.String(), q.String())
			}
			if err == nil {
				require.GreaterOrEqual(t, q.Sign(), 0)
				again, err := cell.EitherMark.Number(cell.Plainly(q.String()))
				require.NoError(t, err)
				require.Equal(t, q.String(), again.String())
			}
		}
	})
}

func FuzzADurationIsInRangeAndReadsBack(f *testing.F) {
	for _, text := range []string{"90m", "1h 30m", "1,5 hours", "30:00:00", "2 weeks"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if d, err := cell.Duration(text); err == nil {
			require.True(t, d >= 0 && d <= 3650*24*time.Hour, d)
			again, err := cell.Duration(fmt.Sprintf("%d.%09ds", d/time.Second, d%time.Second))
			require.NoError(t, err)
			require.Equal(t, d, again)
		}
	})
}

func FuzzATimeThatNeedsNoDateOrderIsNeverAnotherUnderOne(f *testing.F) {
	f.Add("2027-10-31 01:30+01:00", "")
	f.Add("13/04/2027", "2-4 pm")
	f.Add("Fri 4 June 2027", "0.75")
	f.Add("46542.77083", "")
	f.Fuzz(func(t *testing.T, date, clock string) {
		text := cell.At(date, clock)
		plain, err := london(t, "").Time(text)
		if err != nil {
			return
		}
		require.True(t, plain.Year() >= 1999 && plain.Year() <= 2100, plain)
		fits := 0
		for _, order := range []string{"dmy", "mdy"} {
			if under, err := london(t, order).Time(text); err == nil {
				require.True(t, under.Equal(plain), order)
				fits++
			}
		}
		require.Positive(t, fits)
	})
}
