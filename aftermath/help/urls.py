from django.urls import path

from aftermath.help import views

urlpatterns = [
    path("", views.contents, name="help"),
    path("pictures/<name>", views.picture, name="guide_picture"),
    path("<slug:name>/", views.guide, name="guide"),
]
