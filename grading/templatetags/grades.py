from django import template

from grading.explaining import worded
from grading.rules.numbers import plain

register = template.Library()
register.filter("points", plain)
register.filter("worded", worded)
