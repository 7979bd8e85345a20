"""One module per value type: `wc:valueType wc:MainHeading` is found by `main_heading.find`."""
