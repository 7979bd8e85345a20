# sec-deadlines/sec-deadlines.github.io: one file, in which `deadline` lists the rounds.
class: cfp
recognised_by: [name, description, year, link, deadline, date, place]
link: link
name: name
year: year
zone: timezone
default_zone: AoE
hour: "23:59"
blank: TBA
years: {"%y": 0, "%Y": -1}
fields:
  name: acronym
  description: name
  deadline: deadline
  date: [start_date, end_date]
  place: [city, country]
columns:
  comment: notes
  note: notes
per_edition: [comment, note]
