"""Real calendars: a model of all but the last times must date its forecasts with those."""

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.errors import InputError

AHEAD = 5


def forecast(times, as_file=True, **settings):
    table = pd.DataFrame(times if isinstance(times, dict) else {"t": times})
    table = table.assign(y=np.arange(len(table)) % 12 + 0.5)[:-AHEAD]
    table.to_csv("s.csv", index=False)
    data = "s.csv" if as_file else table
    model = elmbench.fit(
        data, **{"time": "t", "target": "y", "horizons": f"1-{AHEAD}", "method": "seasonal-naive"} | settings
    )
    model.save("m")
    return elmbench.load_model("m").forecast(data), model.schema.series


@pytest.mark.parametrize(
    ("frequency", "season"),
    [
        ("BMS", 12),
        ("BME", 12),
        ("BQE", 4),
        ("SMS", 24),
        ("SME", 24),
        (pd.offsets.CustomBusinessDay(weekmask="Tue Wed Thu Fri Sat Sun"), 6),
        (pd.offsets.CustomBusinessDay(weekmask="Sun Mon Tue Wed Thu"), 5),
        (pd.offsets.CustomBusinessDay(weekmask="Mon Wed Fri"), 3),
        ("2W", 1),
    ],
    ids=str,
)
def test_dates_are_continued(frequency, season):
    times = pd.date_range("2003-02-01", periods=70, freq=frequency)
    found, settings = forecast(times)
    assert (found.t.tolist(), settings.season) == (list(times[-AHEAD:]), season)


def test_holidays_keep_the_weekdays_in_step_and_need_no_imputer(fitted, caplog):
    days = pd.bdate_range("2022-01-03", periods=300).delete([12, 50, 51, 130, 222, 260, 292])
    table = pd.DataFrame({"t": days, "y": 100 + 10.0 * days.day_of_week})
    scores = elmbench.run({"methods": ["ridge"]}, data=table, time="t", target="y", horizons="1-5", repeats=1)
    assert scores.groupby("method").mae.max()[["ridge", "seasonal-naive"]].max() < 2
    assert "gap(s)" not in caplog.text


@pytest.mark.parametrize("form", ["%G%V", "%G-W%V", "%GW%V"])
@pytest.mark.parametrize("as_file", [True, False])
def test_week_numbers_pass_a_year_of_53(form, as_file):
    weeks = pd.date_range(end="2021-01-18", periods=130, freq="7D").strftime(form)
    found, settings = forecast(weeks, as_file)
    assert (found.t.tolist(), settings.season) == (list(weeks[-AHEAD:]), 52)


@pytest.mark.parametrize(("form", "frequency"), [("%Y%m", "MS"), ("%Y%m%d", "D")])
def test_dates_in_digits_are_dates(form, frequency):
    times = pd.date_range(end="2021-03-01", periods=70, freq=frequency)
    assert forecast(times.strftime(form).astype(int))[0].t.tolist() == list(times[-AHEAD:])


@pytest.mark.parametrize(("per_year", "phase", "decimals"), [(12, 0, 2), (12, 0.5, 3), (4, 0, 2)])
def test_decimal_years_have_a_season(per_year, phase, decimals):
    years = 1990 + (np.arange(70) + phase) / per_year
    found, settings = forecast(years.round(decimals))
    assert (found.t.tolist(), settings.season) == (pytest.approx(years[-AHEAD:], abs=1e-3), per_year)


@pytest.mark.parametrize("frequency", ["30min", "D"])
@pytest.mark.parametrize("end", ["2023-11-05 08:00", "2024-03-10 08:00"])
def test_forecasts_keep_the_zone_when_the_clocks_change(end, frequency):
    times = pd.date_range(end=pd.Timestamp(end, tz="UTC").tz_convert("America/New_York"), periods=110, freq=frequency)
    assert list(map(str, forecast(times, as_file=False)[0].t)) == list(map(str, times[-AHEAD:]))


@pytest.mark.parametrize("form", ["%Y-%m-%dT%H:%M%z", "%Y-%m-%d %H:%M:%S UTC%z", "%a %b %d %Y %H:%M:%S GMT%z (NST)"])
def test_an_offset_in_text_gives_the_right_instants(form):
    times = pd.date_range("2024-01-01 00:00-03:30", periods=70, freq="h")
    assert list(map(str, forecast(times.strftime(form))[0].t)) == list(map(str, times[-AHEAD:]))


HOURS, MONTHS = pd.date_range("2023-12-29", periods=75, freq="h"), pd.date_range("2015-01-01", periods=75, freq="MS")


@pytest.mark.parametrize(
    ("times", "columns"),
    [
        (HOURS, {"year": HOURS.year, "month": HOURS.month, "day": HOURS.day, "hour": HOURS.hour}),
        (HOURS, {"Hour": HOURS.hour, "Day": HOURS.day, "Month": HOURS.month, "Year": HOURS.year}),
        (HOURS, {"a": HOURS.strftime("%d.%m.%Y"), "b": HOURS.strftime("%H:%M")}),
        (HOURS, {"on": HOURS.strftime("%Y-%m-%d"), "h": HOURS.hour}),
        (MONTHS, {"yr": MONTHS.year, "mo": MONTHS.strftime("%B")}),
        (MONTHS[::3], {"year": MONTHS[::3].year, "quarter": MONTHS[::3].quarter}),
    ],
)
def test_a_time_may_be_spread_over_columns(times, columns):
    for time in (list(columns), ",".join(columns)):
        assert forecast(columns, time=time)[0].time.tolist() == list(times[-AHEAD:])


def test_parts_that_make_no_date_are_named():
    with pytest.raises(InputError, match="1, 2015 is no time; list `time` from the year down"):
        forecast({"m": MONTHS.month, "yr": MONTHS.year}, time=["m", "yr"])


def test_series_on_different_days_of_the_month_and_with_ids_that_differ_by_a_zero():
    days = {"7": MONTHS, "07": MONTHS, "8": MONTHS + pd.Timedelta(days=14)}
    table = pd.concat(pd.DataFrame({"id": name, "t": times[:-1], "y": len(name)}) for name, times in days.items())
    table.to_csv("s.csv", index=False)
    found = elmbench.fit("s.csv", time="t", groups="id", horizons=1, method="ridge").forecast("s.csv")
    assert list(zip(found.id, found.t, found.prediction.round(), strict=True)) == [
        (name, times[-1], len(name)) for name, times in days.items()
    ]


def test_a_weekly_history_is_refused_by_a_daily_model():
    table = pd.DataFrame({"t": pd.date_range("2024-01-01", periods=300), "y": np.sin(np.arange(300))})
    with pytest.raises(InputError, match="this history has steps of 7 days"):
        elmbench.fit(table, time="t", horizons=1, method="ridge").predict(table[::7])


@pytest.mark.parametrize(
    "times",
    [
        pd.date_range("2024-01-01 09:00", periods=140, freq="bh"),
        pd.date_range("2024-01-01", periods=700, freq="30min").to_series().between_time("06:30", "20:00").index[:-3],
        pd.date_range("2001-01-01", periods=70, freq="WOM-2TUE"),
        pd.date_range("2001-01-01", periods=70, freq=pd.offsets.LastWeekOfMonth(weekday=4)),
    ],
    ids=["office hours", "shop hours", "second Tuesdays", "last Fridays"],
)
def test_opening_hours_and_weekdays_of_the_month_are_continued(times):
    assert forecast(times)[0].t.tolist() == list(times[-AHEAD:])


@pytest.mark.parametrize(("frequency", "seconds", "season"), [("D", 3000, 7), ("h", 40, 24), ("W-FRI", 0, 52)])
def test_readings_that_come_a_little_early_or_late_keep_their_season(frequency, seconds, season):
    slips = pd.to_timedelta(np.random.RandomState(0).randint(seconds + 1, size=200), unit="s")
    early = pd.to_timedelta((np.arange(200) == 30) * int(frequency == "W-FRI"), unit="D")
    assert forecast(pd.date_range("2020-01-01 08:00", periods=200, freq=frequency) + slips - early)[1].season == season


@pytest.mark.parametrize("form", ["Q%q %Y", "%Y Q%q", "%YM%m"])
def test_quarters_and_months_as_statistics_offices_write_them(form):
    periods = pd.period_range("2001", periods=70, freq="M" if "%m" in form else "Q")
    assert forecast(periods.strftime(form))[0].t.tolist() == list(periods.start_time[-AHEAD:])


def test_each_shop_is_forecast_for_its_own_open_days_and_the_files_future_rows_skip_holidays(caplog):
    days = {
        "always": pd.date_range(end="2024-05-31", periods=90),
        "weekdays": pd.bdate_range(end="2024-05-31", periods=90),
    }
    table = pd.concat(pd.DataFrame({"id": name, "t": times, "y": 1.0 + times.day % 3}) for name, times in days.items())
    found = elmbench.fit(table, time="t", groups="id", horizons="1-3", method="ridge").forecast(table)
    assert found.groupby("id").horizon.agg(list).to_dict() == {"always": [1, 2, 3], "weekdays": [3]}
    assert "seem to be closed, such as 2024-06-01" in caplog.text

    trading = table[table.id == "weekdays"][["t", "y"]].assign(x=np.arange(90) % 2)
    future = pd.DataFrame({"t": pd.to_datetime(["2024-06-04", "2024-06-05"]), "x": 1})
    model = elmbench.fit(trading, time="t", horizons="1-3", known_ahead="x", method="ridge")
    assert model.forecast(pd.concat([trading, future])).t.tolist() == future.t.tolist()


def test_dated_series_with_different_ends_are_not_tested_from_their_last_origins_unasked(fitted):
    table = pd.concat(pd.DataFrame({"id": n, "t": MONTHS[:n], "y": np.sin(np.arange(n))}) for n in (60, 75))
    settings = {"data": table, "time": "t", "groups": "id", "horizons": "1-3", "origins": "last", "repeats": 1}
    with pytest.raises(InputError, match=r"end at different times.*--accept unequal-ends"):
        elmbench.run({"methods": ["ridge"]}, **settings)
    assert set(elmbench.run({"methods": ["ridge"]}, accept="unequal-ends", **settings).status) == {"ok"}
