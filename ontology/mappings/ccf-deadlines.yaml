# ccfddl/ccf-deadlines: a file for each series, its editions under `confs`, their rounds under `timeline`.
class: cfp
subclass: Conference
recognised_by: [title, year, id, link, timeline]
link: link
name: title
year: year
zone: timezone
label: comment
hour: "23:59:59"
blank: TBD
fields:
  title: acronym
  description: name
  timeline.abstract_deadline: abstract_deadline
  timeline.deadline: deadline
  date: [start_date, end_date]
  place: [city, country]
adds: [timeline.abstract_deadline]
columns:
  sub: field
  timeline.comment: notes
per_edition: [timeline.comment]
# The fields of the China Computer Federation, as the list's types.yml names them in English.
codes:
  sub=AI: Artificial Intelligence
  sub=CG: Graphics
  sub=CT: Computing Theory
  sub=DB: Database/Data Mining/Information Retrieval
  sub=DS: Computer Architecture/Parallel Programming/Storage Technology
  sub=HI: Computer-Human Interaction
  sub=MX: Interdiscipline/Mixture/Emerging
  sub=NW: Network System
  sub=SC: Network and System Security
  sub=SE: Software Engineering/Operating System/Programming Language Design
