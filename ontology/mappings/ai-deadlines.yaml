# paperswithcode/ai-deadlines and its forks, such as hci-deadlines, and huggingface/ai-deadlines with its `deadlines`.
class: cfp
subclass: Conference
recognised_by: [title, year, id, link]
link: link
name: title
year: year
zone: timezone
label: label
hour: "23:59:59"
fields:
  title: acronym
  full_name: name
  deadline: deadline
  abstract_deadline: abstract_deadline
  final_decision_date: notification_date
  deadlines[type=paper|submission].date: deadline
  deadlines[type=abstract].date: abstract_deadline
  deadlines[type=notification|first-notification|final-notification].date: notification_date
  deadlines[type=camera_ready].date: camera_ready_date
  deadlines.date: milestones
  date: [start_date, end_date]
  start: start_date
  end: end_date
  place: [city, country]
  city: city
  country: [country]
adds: [deadline, date, city, country]
columns:
  sub: field
  note: notes
per_edition: [note, venue, paperslink, pwclink, rebuttal_period_end, review_release_date]
