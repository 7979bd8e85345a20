# A list of any class. With no `fields`, a column or key holds the attribute that has its name or label.
link: [url, link, website, web_site, homepage, home_page]
name: title
year: year
zone: timezone
several: [tags]
