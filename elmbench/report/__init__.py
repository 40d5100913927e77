"""What people read: tables, built once as data and rendered to each format; figures; the HTML report."""
