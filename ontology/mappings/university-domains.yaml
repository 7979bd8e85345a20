# Hipo/university-domains-list: world_universities_and_domains.json.
class: organization
recognised_by: [name, web_pages, alpha_two_code, domains]
link: web_pages
fields:
  name: name
  country: country
  alpha_two_code: country
