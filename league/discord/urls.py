from django.urls import path

from league.discord import views

urlpatterns = [
    path("campaigns/<int:pk>/discord/", views.channel, name="discord"),
    path("campaigns/<int:pk>/discord/posts/", views.act, name="discord_posts"),
    path("campaigns/<int:pk>/digest/post/", views.post_digest, name="post_digest"),
]
